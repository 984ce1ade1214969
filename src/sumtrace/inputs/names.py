"""The names that fields go by. Case, spaces, hyphens and underscores do not matter."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def _names(text: str) -> tuple[str, ...]:
    return tuple(map(normal, text.split()))


# Where a row has several of these, the first listed is its id.
ID = _names("article_id id paper_id doc_id document_id example_id sample_id pmcid pmid arxiv_id guid uid")
PMID = _names("pmid pubmed_id abstract_id article_id paper_id doc_id document_id id")
ASPECT = _names("aspect aspect_code aspect_name aspect_id")
DOCUMENT = _names("document doc abstract abstract_text abstract_sentences document_sentences context")
CITATIONS = _names(
    "indexes indices index_list citations citation cites cited cited_sentences citation_indexes "
    "citation_indices sentence_ids sentence_indexes sentence_indices evidence"
)
CLAIMS = _names("claims subclaims")

# "summary" names the system's text in one file and the gold text in another.
SUMMARY = _names("summary summaries")
PREDICTION = _names(
    "prediction predictions pred preds predicted predicted_summary pred_summary hypothesis hypotheses hyp "
    "candidate candidates system_summary system_output model_summary model_output generated "
    "generated_text generated_summary generation summary_text output decoded"
)
REPLY = _names("response completion answer reply")
GOLD = _names(
    "reference references ref refs reference_summary reference_text gold gold_summary gold_text target "
    "targets target_text tgt ground_truth human human_summary"
)
REFERENCE = GOLD + _names("abstract abstract_text highlights")
SEVERAL_REFERENCES = _names("references refs targets")
ARTICLE = _names("article article_text document full_text body source_text src")
TEXT = _names("text")

# What `generate` records on a row about the model that wrote it.
GENERATOR = "generator"
# And, where the data had no ids, that a row's id is its position there.
ID_IS_POSITION = "id_is_position"

TEXTS = frozenset(SUMMARY + PREDICTION + REPLY + REFERENCE + ARTICLE + TEXT)
KNOWN = TEXTS | frozenset(
    ID + PMID + ASPECT + DOCUMENT + CITATIONS + CLAIMS + _names("claim premise sections sentences")
)
