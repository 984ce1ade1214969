"""Closed word classes, and the verbs and nouns that trial reports lean on."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


# The tags are listed in `phrases`.
_CLOSED = {
    "D": "the a an this these those its their his her our each every all both no any some several either "
    "neither another",
    "P": "of in on at by for with without from to into over under during after before until through across "
    "among within between as via per toward towards upon beyond despite since throughout following including "
    "alongside due_to such_as followed_by along_with together_with in_combination_with combined_with based_on "
    "with_or_without prior_to regardless_of according_to because_of in_terms_of in_case_of in_addition_to "
    "owing_to in_keeping_with",
    "K": "versus vs vs. than against compared_to compared_with relative_to rather_than in_comparison_with "
    "in_comparison_to",
    "C": "and as_well_as",
    "O": "or nor and/or",
    "X": "is are was were has have had do does did can could may might will would should must be been "
    "cannot wasn't weren't didn't isn't aren't doesn't don't",
    "W": "who which that whose where whom of_whom of_which in_which in_whom whether if when how unless",
    "S": "but while whereas although though because yet so",
    "R": "not also well never often then still further sometimes however respectively",
    "N": "plus head_and_neck out_of up_to at_least at_most more_than less_than fewer_than",
    "T": "in_order_to",
    "V": "set_out",
}
CLOSED_TAGS = {word: tag for tag, listed in _CLOSED.items() for word in words(listed)}
CLOSED_TAGS |= {mark: mark for mark in ",;:"}

VERBS = words(
    "accept achieve activate add adjust administer affect aim allocate allow alter analyse analyze appear apply "
    "assess assign associate attend benefit carry cause change characterise characterize collect combine compare "
    "complete comprise conclude conduct confer confirm consider consist "
    "construct illustrate incorporate integrate contain continue control correlate "
    "decline decrease define delay deliver demonstrate describe design detect determine develop die differ "
    "discontinue discuss dose elicit employ enhance enrol enroll establish estimate evaluate examine exceed "
    "exclude exhibit experience explore express extend fail favor favour focus follow generate harbor harbour "
    "help identify improve include increase indicate induce infuse inhibit initiate inject intend investigate "
    "involve last limit load lower maintain measure mitigate monitor note observe obtain occur offer outperform "
    "participate perform permit persist predict present prevent produce progress prolong promote provide "
    "quantify raise randomise randomize range reach receive record recruit recur reduce relapse remain report "
    "represent require resolve respond result reveal score screen search select serve shift shorten show start "
    "stop study suffer suggest support suppress survive switch target test tolerate treat trigger understand "
    "use validate vary verify worsen yield"
)
# Base, past, participle.
_IRREGULAR = (
    "give:gave:given take:took:taken undergo:underwent:undergone find:found:found lead:led:led get:got:got "
    "see:saw:seen make:made:made meet:met:met go:went:gone become:became:become begin:began:begun cut:cut:cut "
    "seek:sought:sought choose:chose:chosen draw:drew:drawn withdraw:withdrew:withdrawn rise:rose:risen "
    "fall:fell:fallen keep:kept:kept lose:lost:lost run:ran:run grow:grew:grown come:came:come "
    "shrink:shrank:shrunk show:showed:shown have:had:had do:did:done"
)
_FORMS = [tuple(entry.split(":")) for entry in _IRREGULAR.split()]
_DOUBLING = words("occur recur stop permit confer control enrol cut get begin run")


def _stem(verb: str) -> str:
    return verb + verb[-1] if verb in _DOUBLING else verb.removesuffix("e")


BASES = VERBS | {base for base, _, _ in _FORMS}
PAST_OF = {verb: re.sub(r"(?<![aeo])y$", "i", _stem(verb)) + "ed" for verb in VERBS} | {
    base: past for base, past, _ in _FORMS
}
PASTS = frozenset(PAST_OF.values())
ONLY_PARTICIPLES = frozenset(participle for base, past, participle in _FORMS if participle not in (past, base))
ONLY_PASTS = frozenset(past for _, past, participle in _FORMS if participle != past)
PAST_OF_GERUND = {_stem(base) + "ing": past for base, past in PAST_OF.items()} | {"being": "was"}
THIRD_PERSONS = frozenset(re.sub(r"(?<![aeo])y$", "ie", re.sub(r"(ss|ch|sh|o)$", r"\1e", verb)) + "s" for verb in BASES)
ALSO_NOUNS = words(
    "aim benefit cause change control cut decline decrease delay design dose experience fall focus increase last "
    "lead limit load lower measure monitor note present progress range record relapse report result rise run "
    "score screen search shift start stop study support switch target test use complete estimate yield"
)
INTRANSITIVE = words(
    "aimed appeared benefited consisted continued correlated declined decreased developed died differed failed focused "
    "improved increased lasted led occurred participated persisted progressed ranged recurred relapsed remained "
    "resolved responded resulted served suffered survived switched varied worsened sought"
)
ADJECTIVAL = words(
    "advanced resected untreated pretreated unresected mutated elevated randomized randomised controlled targeted "
    "personalized personalised matched pooled combined confirmed recommended tolerated blinded fixed localized "
    "selected sustained updated prespecified diagnosed acquired repeated mixed expected detailed"
)
# Verbs when they follow a subject, and otherwise adjectives.
OF_CHANGE = words("increased decreased reduced improved prolonged raised enhanced delayed limited continued")
NOT_GERUNDS = words("dosing screening testing loading monitoring scoring finding starting varying remaining")

BOUNDS = words("up_to at_least at_most more_than less_than fewer_than about grade")
COMPARATIVES = words("higher lower longer shorter better worse greater more less fewer similar only")
MODALS = words("do does did didn't doesn't don't can cannot could may might must should will would")
NEGATIONS = words("no not never neither nor none without cannot wasn't weren't didn't isn't aren't failed")
PEOPLE = words(
    "patients participants subjects adults children adolescents individuals people persons women men volunteers "
    "survivors infants students recipients dogs"
)
STUDIES = words("study trial analysis experiment meta-analysis review survey article paper research")
REPORTING = words(
    "found finds showed shows show demonstrated demonstrates revealed reveals reported reports concluded "
    "concludes indicated indicates indicate observed confirmed confirms noted states"
)
AIMING = words("aim aims aimed set_out sought seeks intended intends designed goal objective purpose")
GIVING = words(
    "received receive receives receiving given administered took taken got dosed treated applied injected infused "
    "delivered continued"
)
DISCOURSE = words("additionally moreover furthermore however overall notably importantly also finally specifically")

CONDITION = re.compile(
    r"\w{3,}(?:omas?|itis|osis|a?emia|pathy)|cancers?|tumou?rs?|diseases?|malignanc(?:y|ies)|metastas[ei]s"
    r"|syndrome|disorders?|infections?|failure|diabetes|hypertension|asthma|o?edema|depression|pain|stroke"
    r"|nsclc|copd|hiv|covid-19|migraine|obesity|lesions"
)
ADJECTIVE = re.compile(
    r"(?!(?:survival|trial|interval|withdrawal|hospital|removal|arrival|clinic|topic|need|speed|referral)$)"
    r"(?:.{2,}(?:al|ic|ous|ive|ble|ary|ory|ed|ar|-free|-label|-blind|-arm|-group|-dose|-line|-risk|-term|-face"
    r"|-grade|-type|cent(?:er|re)|mutant|resistant|recurrent|na[iï]ve|deficient|adjuvant|human|\+|-)"
    r"|mild|moderate|severe|small|large|complete|early|late|acute|high|low|safe|rare|immune)"
)
NOT_ADVERBS = words("daily weekly monthly yearly early family only likely elderly italy july supply anomaly")
