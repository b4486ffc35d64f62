"""An answer as a file for another program."""

from typing import Any

from mirwatch import tables
from mirwatch.api import catalog, formats
from mirwatch.api.base import Answer
from mirwatch.runtime import Runtime
from mirwatch_query.exports import citations, networks, report_files, workbooks


def export(runtime: Runtime, query: str, answer: Answer[Any], format_: str) -> bytes:
    columns = list(catalog.find(query).row.__annotations__)
    match formats.checked(query, format_):
        case "csv" | "tsv":
            return tables.delimited(answer["rows"], tables.DELIMITERS[format_], columns).encode()
        case "xlsx" if query == "report":
            return report_files.workbook(answer, demo=runtime.settings.demo)
        case "xlsx":
            sheet = workbooks.Sheet(query, columns, answer["rows"])
            return workbooks.write([sheet, workbooks.about(answer, demo=runtime.settings.demo)])
        case "html":
            return report_files.page(answer, demo=runtime.settings.demo)
        case "ris" | "nbib":
            return citations.write(runtime.db, [row["pmid"] for row in answer["rows"]], format_)
    return networks.write(query, answer, format_)
