"""Tables of results as programs and people save them."""

import io
import math
import random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirwatch.api.queries.report import Report
from mirwatch.errors import BadInputError, MirwatchError, TooLargeError
from mirwatch.list_files import AmbiguousTableError, table_text
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch_query.lists.reading import read_list

TWO = [("miR-21", 2.0, 0.001), ("miR-155", -1.0, 0.5)]


def read(content, sheet=None, **options):
    table = table_text(content.encode() if isinstance(content, str) else content, sheet)
    return read_list(Report(table=table, **options), MirnaVocabulary.bundled().resolve)


def entries(content, **options):
    return [each[:3] for each in read(content, **options).entries]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "table",
    [
        '"","baseMean","log2FoldChange","lfcSE","pvalue","padj"\n'
        '"miR-21",9,2,0.3,1e-4,1e-3\n"miR-155",9,-1,0.3,0.2,0.5\n',
        "logFC\tlogCPM\tPValue\tFDR\nmiR-21\t2\t9\t1e-4\t1e-3\nmiR-155\t-1\t9\t0.2\t0.5\n",
        "logFC,FDR,\nmiR-21,2,1e-3\nmiR-155,-1,0.5\n",
        '"ID" "logFC" "P.Value" "adj.P.Val"\n"1" "miR-21" 2 0 0.001\n"2" "miR-155" -1 0.2 0.5\n',
        "Table S2. miRNAs, tumour vs normal;;\n;;\nmiRNA;log2 FC;q-value\n"
        "miR-21;2,0;1,0E-03\n;;\nmiR-155;−1,0;0,5\n",
        "Name,Fold change,FDR p-value\nmiR-21,4,<0.001\nmiR-155,0.5,0.5\n",
        "Name,Fold Regulation,p_val_adj\nmiR-21,4,1×10^-3\nmiR-155,-2,0.5\n",
        "Name,FC (abs),Regulation,p (Corr)\nmiR-21,4,up,0.001\nmiR-155,2,Down,0.5\n",
        "miRNA,FC,log₂(FC),-log10(padj),padj\nmiR-21,4,2,3,0.001**\nmiR-155,.5,-1,.3,0.5\n",
        "miRNA    logFC  FDR\nmiR-21   2.0    0.001\nmiR-155  -1.0   0.5\n",
        ",,,\n,miRNA,logFC,FDR\n,miR-21,2,0.001\n,miR-155,-1,0.5,check\n",
        "FDR,logFC,baseMean,\n0.001,2,9,miR-21\n0.5,(1.0),9,miR-155\n",
        "id,Adjacent_sample,logFC,FDR\nmiR-21,900,2,0.001\nmiR-155,12,-1,0.5\n",
        workbook(Notes=[["On miR-21 and others"]], Results=[["", "logFC", "FDR"], *TWO]),
    ],
    ids=range(14),
)
def test_every_spelling_of_a_table_gives_the_same_entries(table):
    assert entries(table) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "miR-21\nmiR-155\n\nnovel-1\nlet-7a",
        "miRNA\nmiR-21\nmiR-155\nnovel-1\nlet-7a",
        "miR-21, miR-155, novel-1, let-7a",
        "miR-21 miR-155 novel-1 let-7a",
        "miR-21; miR-155\nnovel-1; let-7a",
        "miR-21, miR-155, novel-1,\nlet-7a",
        "miR-21\tmiR-155 \tnovel-1\tlet-7a\n",
        'c("miR-21", "miR-155", "novel-1", "let-7a")',
        'hits <- c("miR-21", "miR-155",\n  "novel-1", "let-7a"\n)\n',
        "['miR-21', 'miR-155', 'novel-1', 'let-7a']",
    ],
)
def test_pasted_names_may_be_spread_over_lines_in_any_way(text):
    assert [name for name, _, _ in entries(text)] == ["miR-21", "miR-155", "novel-1", "let-7a"]


@pytest.mark.parametrize("top", [["not-a-mirna"], ["mir-abc"], ["GAPDH", "novel_mirna"]])
def test_a_bad_name_at_the_top_of_a_list_is_not_taken_for_its_heading(top):
    assert [each[0] for each in entries("\n".join([*top, "miR-21"]))] == [*top, "miR-21"]


@pytest.mark.parametrize("heading", ["miRNA", "mature_miRNA_ID", "Raised miRNAs", "x", "Name"])
def test_the_heading_of_a_list_is_left_out_with_a_note(heading):
    listed = read(f"{heading}\nmiR-21")

    assert [each.name for each in listed.entries] == ["miR-21"]
    assert listed.notes == [f"“{heading}” was taken as the list's heading."]


@pytest.mark.parametrize("between", ["\n", ", "])
def test_a_listed_name_may_give_its_direction(between):
    text = between.join(["miR-21 (up)", "miR-155 (Down-regulated)", "let-7a"])

    expected = [("miR-21", math.inf), ("miR-155", -math.inf), ("let-7a", None)]
    assert [each[:2] for each in entries(text)] == expected


def test_a_name_with_spaces_or_a_slash_stays_one_entry():
    names = ["hsa miR 21", "miR-192-5p/215-5p", "miR-17-92 cluster", "miR-21, miR-155"]

    assert [each[0] for each in entries("\n".join(names[:3]))] == names[:3]
    assert entries(f'id,FDR\n"{names[3]}",0.1\nlet-7a,0.2')[0][0] == names[3]


def test_rows_that_are_not_understood_stay_even_at_the_top():
    listed = read("id,logFC,FDR\nU6,NA,NA\nnovel-2,1,oops\n\nmiR-21,Inf,0\n,1,1\nmiR-21,1,1\nEnd")

    assert [(each.name, each.line) for each in listed.entries] == [
        *(("U6", 2), ("novel-2", 3), ("miR-21", 5), ("", 6), ("miR-21", 7), ("End", 8))
    ]
    assert listed.entries[2].log2_fold == math.inf
    assert listed.notes == ['Not a number in "FDR", so taken as missing: row 3 ("oops").']


def test_of_a_hairpin_and_its_product_the_product_is_taken_and_an_empty_name_is_made_up():
    table = "hairpin,mature,FDR\nhsa-mir-21,miR-21-3p,0\nhsa-mir-9-1,miR-9-5p,0\n"
    table += "".join(f"hsa-mir-{n},miR-{n}-5p,0\n" for n in range(130, 145)) + "hsa-mir-22,,0\n"

    names = [each[0] for each in entries(table)]

    assert (names[0], names[-1]) == ("miR-21-3p", "hsa-mir-22")


@pytest.mark.parametrize(
    ("table", "option", "choices", "answer", "first"),
    [
        (
            "id,logFC_A,logFC_B\nmiR-21,1,2",
            *("fold_column", ["logFC_A", "logFC_B"], "logfc_b", ("miR-21", 2, None)),
        ),
        (
            ",A,B\nid,FDR,FDR\nmiR-21,0.1,0.2",
            *("p_column", ["FDR (column 2)", "FDR (column 3)"], "3", ("miR-21", None, 0.2)),
        ),
        (
            "Up,Down\nmiR-21,miR-122\nmiR-155,let-7a",
            *("name_column", ["Up", "Down"], "Down", ("miR-122", None, None)),
        ),
        (
            "id,Fold change\nmiR-21,2\nmiR-155,-0.4",
            *("scale", ["log2", "log10", "linear"], "log2", ("miR-21", 2, None)),
        ),
        (
            workbook(A=[["miR-21"]], B=[["miR-155"]], Empty=[]),
            *("sheet", ["A", "B"], "B", ("miR-155", None, None)),
        ),
    ],
    ids=range(5),
)
def test_an_ambiguous_table_names_the_option_that_settles_it(table, option, choices, answer, first):
    with pytest.raises(AmbiguousTableError) as raised:
        read(table)

    assert (raised.value.option, raised.value.choices) == (option, choices)
    assert entries(table, **{option: answer})[0] == first


@pytest.mark.parametrize("heading", ["HazardRatio", "odds_ratio", "Risk ratio"])
def test_a_ratio_of_risks_is_no_fold_change(heading):
    assert entries(f"mirna,{heading},padj\nmiR-21,0.4,0.01\n") == [("miR-21", None, 0.01)]


def test_a_raw_p_value_is_taken_only_when_asked_for():
    table = "id,pvalue\nmiR-21,0.01"

    assert read(table).columns["p"] is None
    assert entries(table, p_column="pvalue") == [("miR-21", None, 0.01)]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("gene,logFC\nTP53,1.5\nPTEN,2.5", "No column of the table holds miRNA names"),
        ("id,FDR\nmiR-21,0.1\nmiR-155,12", 'Row 3 has 12 in "FDR"'),
        ("id,logFC\nmiR-21,high", 'holds no numbers: see row 2 \\("high"\\)'),
        ("id,logFC,FDR", "No column of the table holds miRNA names"),
        (" \n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(table, words):
    with pytest.raises(BadInputError, match=words):
        read(table)


@pytest.mark.parametrize("separator", ["\n", " ", ","])
def test_a_list_past_the_limit_is_refused(separator):
    with pytest.raises(TooLargeError, match="10,000 rows"):
        read(separator.join(["miR-21"] * 10_001))


@given(st.integers(), st.sampled_from(",;\t"))
def test_one_row_of_input_is_one_entry(seed, separator):
    rng = random.Random(seed)
    names = [*rng.choices(["miR-21", "hsa.let.7a.5p", "U6", "", "novel 3"], k=8), "MIR155"]
    rows = [(name, round(rng.uniform(-5, 5), 2), rng.choice([0.01, None])) for name in names]
    rng.shuffle(rows)
    lines = [
        separator.join([name, str(fold), str(p or "NA")]) + "\n" * rng.randint(1, 2)
        for name, fold, p in rows
    ]

    assert entries(separator.join(["", "logFC", "FDR\n"]) + "".join(lines)) == rows


CELLS = ["miR-21", "let-7a-5p", "logFC", "FC", "FDR", "id", "1", "-0,5", "NA", "", '"', "up", "%"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5))
def test_any_table_is_read_or_refused_in_words(rows):
    try:
        listed = read("\n".join(map(";".join, rows)))
    except MirwatchError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert listed.entries


@pytest.mark.parametrize(
    ("file", "rows", "taken"),
    [
        ("GSE36971_diff_expressed.csv", 19, ("column 1", "log2FoldChange", "padj")),
        ("upregulated_miRNAs.csv", 21, ("column 1", "log2FoldChange", "padj")),
        ("res_edger_paired_lihc.xlsx", 696, ("miRBase20", "logFC", "PAdjusted")),
    ],
)
def test_real_results_are_read_whole(data, file, rows, taken):
    listed = read((data / "lists" / file).read_bytes())

    assert tuple(listed.columns[each] for each in ("name", "fold", "p")) == taken
    assert len(listed.entries) == rows
    assert all(None not in each and each.name for each in listed.entries)
