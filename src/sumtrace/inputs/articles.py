"""Papers to summarize, streamed from the release format or a plainer one."""

from collections.abc import Iterator

from sumtrace.inputs import names
from sumtrace.inputs.base import Reading, Record, Source
from sumtrace.inputs.fields import Field, id_field, row_id
from sumtrace.inputs.joining import entry, without_repeats
from sumtrace.inputs.sources import read_records
from sumtrace.inputs.values import as_text, plain
from sumtrace.records import Article, Section
from sumtrace.text.sentences import sentence_lines


def read_articles(source: Source, reading: Reading) -> Iterator[Article]:
    """An article without an id gets an empty one, and is known by its position."""
    ids = id_field(reading.id_field)
    body = Field("article", [names.ARTICLE, names.TEXT], named=reading.article_field, flag="--article-field")
    abstract = Field(
        "abstract", [names.REFERENCE, names.SUMMARY], named=reading.reference_field, flag="--reference-field"
    )

    def read(record: Record) -> Article:
        sections = _sections(record)
        if sections and body.find(record) is None:
            sentences = tuple(sentence for section in sections for sentence in section.sentences)
        else:
            sentences = _sentences(body.text(record))
        gold = abstract.text(record) if abstract.find(record) else None
        return Article(row_id(ids, record) or "", sentences, sections, gold)

    articles = ((record, read(record)) for record in read_records(source, "articles", reading))
    return (each.item for each in without_repeats(entry(item.id or None, record, item) for record, item in articles))


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence_lines(text))


def _sections(record: Record) -> tuple[Section, ...]:
    bodies, titles = plain(record.fields.get("sections")), plain(record.fields.get("section_names"))
    if not isinstance(bodies, list):
        return ()
    titles = titles.split("\n") if isinstance(titles, str) else titles if isinstance(titles, list) else []
    sections = (
        Section(str(titles[at]) if at < len(titles) else "", _sentences(as_text(record, "sections", body)))
        for at, body in enumerate(bodies)
    )
    return tuple(section for section in sections if section.sentences)
