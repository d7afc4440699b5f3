"""Invented entries in the manner of the three yearbooks."""

import pytest
from msgspec import structs

from annotation.reading.page import Line, Page, Word
from annotation.reading.plain import plain_page
from annotation.sectioning import Rules, cut, load_rules, outline, plain_text

HANDBUCH, DESFOSSES, MOODYS = map(load_rules, ("handbuch", "desfosses", "moodys"))

TEWES = """Ahlenbrock & Tewes G. m. b. H.,
Wesselrode (Westf.), Kanalstraße 8.
Fernruf: 412. Drahtanschrift: pumpentewes
Gründung: 1887.
Fabrikationsprogramm: Kreisel-
pumpen, Kran- u. Aufzugbau.
"""
WAAGEN = """Bärwalder Waagenfabrik A.-G.,
Bärwalde, Am Anger 3.
Fernruf: 2051.
Gründung: 1869.
Kapital: RM 125 000.—.
Vorstand: Konrad Uhlendahl.
"""


def entries(text, rules=HANDBUCH):
    return list(cut(map(plain_page, text.split("\f")), rules))


def of_type(found, type_id):
    return [(entry.name, section.text) for entry in found for section in entry.sections if section.type == type_id]


def typeset(*lines, number=""):
    """A page with geometry. A line that begins with # is in large type, with white space above the first."""
    made, top, large_before = [], 100, False
    for line in lines:
        large = line.startswith("#")
        size, left, words = 30 if large else 20, 100, []
        top += 70 if large and not large_before else 34 if large else 26
        for text in line.lstrip("# ").split():
            words.append(Word(text, (left, top, left + len(text) * size // 2, top + size)))
            left += (len(text) + 1) * size // 2
        made.append(Line(words, (100, top, words[-1].box[2], top + size)))
        large_before = large
    return Page(made, 1200, 1800, number)


def test_a_handbook_has_front_matter_companies_and_cross_references():
    found = entries(f"Vorwort des Verlages.\n\n{TEWES}\nApparatebau Lindenau\nsiehe Zschornack\n\n{WAAGEN}")
    assert [(entry.kind, entry.name, entry.details) for entry in found] == [
        ("unassigned", "", {}),
        ("company", "Ahlenbrock & Tewes G. m. b. H.", {"town": "Wesselrode (Westf.)"}),
        ("alias", "Apparatebau Lindenau", {"see": "Zschornack"}),
        ("company", "Bärwalder Waagenfabrik A.-G.", {"town": "Bärwalde"}),
    ]
    assert found[0].sections[0].text == "Vorwort des Verlages."
    assert [(section.heading, section.type, section.text) for section in found[1].sections[1:]] == [
        ("Fernruf", "", "412."),
        ("Drahtanschrift", "", "pumpentewes"),
        ("Gründung", "constitution", "1887."),
        ("Fabrikationsprogramm", "purpose", "Kreiselpumpen, Kran- u. Aufzugbau."),
    ]


def test_without_blank_lines_an_entry_begins_where_the_headings_start_over():
    assert of_type(entries(TEWES + WAAGEN), "capital") == [("Bärwalder Waagenfabrik A.-G.", "RM 125 000.—.")]


@pytest.mark.parametrize("printed", ["Stammkapital:", "KAPITAL :", "Kapita1:", "Kaßital:", "Kapital;"])
def test_a_heading_is_known_through_damage(printed):
    assert of_type(entries(WAAGEN.replace("Kapital:", printed)), "capital")[0][1] == "RM 125 000.—."


@pytest.mark.parametrize("heading", ["Inhaber", "Komplementär", "Komplementär und Geschäftsführer", "Liquidator"])
def test_whoever_leads_the_firm_is_its_board(heading):
    assert of_type(entries(f"{TEWES}{heading}: Theo Tewes."), "board")[0][1] == "Theo Tewes."


def test_the_word_capital_in_a_sentence_starts_nothing():
    [entry] = entries(TEWES + "Besondere Angaben: Die Familie hält seit jeher schon das gesamte\nKapital: ein Glück.")
    assert of_type([entry], "capital") == []
    assert entry.sections[-1].text.endswith("das gesamte Kapital: ein Glück.")


def test_a_capital_in_a_list_of_holdings_is_another_firms():
    holdings = "Gußwerk Lohe G. m. b. H., Lohe.\nGründung: 1921.\nKapital: RM 5000.—."
    found = entries(f"{WAAGEN}Tochtergesellschaften: {holdings}\nGefolgschaft: 40 Mann.")
    assert of_type(found, "capital") == [("Bärwalder Waagenfabrik A.-G.", "RM 125 000.—.")]
    assert of_type(found, "holdings")[0][1] == holdings.replace("\n", " ")


def test_a_heading_that_no_rule_lists_cuts_all_the_same():
    [entry] = entries(WAAGEN.replace("Vorstand", "Musterlager"))
    assert [(section.heading, section.type) for section in entry.sections[-2:]] == [
        ("Kapital", "capital"),
        ("Musterlager", ""),
    ]


def test_large_type_marks_a_name_and_a_section_runs_across_pages_with_its_boxes():
    program = "Fabrikationsprogramm: Pumpen und Gebläse aller Art für Gruben."
    capital = "Kapital: RM 90 000.— in 90 Aktien, im Jahre 1935 er-"
    pages = [
        typeset("# Pumpenwerk Lohe A.-G.,", "# Lohe, Ufer 2.", "Gründung: 1901.", program, capital, number="7"),
        typeset("höht um RM 10 000.—.", "# Karl Wend,", "# Holm, Markt 1.", "Gründung: 1920.", program, number="8"),
    ]
    first, second = cut(pages, HANDBUCH)
    section = first.sections[-1]
    assert (first.name, second.name, second.page_number) == ("Pumpenwerk Lohe A.-G.", "Karl Wend", "8")
    assert section.text == "RM 90 000.— in 90 Aktien, im Jahre 1935 erhöht um RM 10 000.—."
    parts = [(section.text[box.start : box.end], box.page) for box in section.boxes]
    assert parts[9:11] == [("er", 0), ("höht", 1)]


@pytest.mark.parametrize("between", [[Page([], gap=True)], []], ids=["unreadable page", "jump in the numbers"])
def test_what_follows_a_lacking_page_is_not_given_to_the_company_before_it(between):
    before = structs.replace(plain_page(TEWES), number="11")
    after = structs.replace(plain_page(f"Kapital: RM 777.—.\n\n{WAAGEN}"), number="13")
    assert of_type(cut([before, *between, after], HANDBUCH), "capital") == [
        ("", "RM 777.—."),
        ("Bärwalder Waagenfabrik A.-G.", "RM 125 000.—."),
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_style_of_1914_with_firms_that_are_being_wound_up(gap):
    def entry(title, opening, capital):
        return (
            f"{title}\n{opening}\nKapital: {capital}\nGeschäftsjahr: Kalenderj. Gen.-Vers.: Im Mai.\n"
            "Bilanz am 31. Dez. 1913: Aktiva: Kassa 500. — Passiva: Kapital 500.\nAufsichtsrat: Vors. A. Berg, Köln."
        )

    founded = "Gegründet: 3./4. 1899.\nZweck: Betrieb einer Fabrik."
    book = [
        entry("Zuckerfabrik Wendorf, Sitz in Wendorf.", founded, "M. 100."),
        entry("Eisenwerk Holm Akt.-Ges. in Liqu. in Holm.", "Die G.-V. v. 1912 beschloss die Auflösung.", "M. 200."),
        entry("*Brauerei Tellow Akt.-Ges. in Plauen i. V.\n(In Konkurs.)", founded, "M. 300."),
    ]
    found = entries(gap.join(book))
    assert of_type(found, "capital") == [
        ("Zuckerfabrik Wendorf", "M. 100."),
        ("Eisenwerk Holm Akt.-Ges. in Liqu.", "M. 200."),
        ("Brauerei Tellow Akt.-Ges.", "M. 300."),
    ]
    assert {text for _, text in of_type(found, "balance-sheet")} == {"Aktiva: Kassa 500. — Passiva: Kapital 500."}


FRENCH = [
    "CONSEIL : MM. A. Roux, P. ; B. Vial.",
    "SIÈGE SOCIAL : 4, rue Haute, Lille (Nord). Tél. : 52.",
    "CONSTITUTION : Société anonyme, constituée en 1901.",
    "CAPITAL SOCIAL : 500.000 NF. A l'origine, le capital : 8.000 fr.",
    "DOMAINE MINIER : Deux puits.",
]


@pytest.mark.parametrize("between_entries", ["\f", "\n\n", "\n"])
@pytest.mark.parametrize("between_sections", ["\n", " "])
def test_french_entries_however_the_text_was_saved(between_entries, between_sections):
    names = ["FORGES DE VALMONT", "Compagnie des Eaux du Nord"]
    found = entries(between_entries.join(f"{name}\n{between_sections.join(FRENCH)}" for name in names), DESFOSSES)
    assert of_type(found, "capital") == [(name, "500.000 NF. A l'origine, le capital : 8.000 fr.") for name in names]
    assert [entry.details for entry in found] == [{"town": "Lille (Nord)"}] * 2


def test_a_name_can_run_into_its_paragraph():
    text = (
        "HOLM LOAN CO.: Incorporated in Ohio, 1911.\nCapital Stock: Authorized, $90,000.\n\n"
        "WEND TRUST CORP.: Organized in 1920.\nOrrice: 4 Main St., Dayton, O."
    )
    found = entries(text, MOODYS)
    assert of_type(found, "constitution") == [
        ("HOLM LOAN CO.", "Incorporated in Ohio, 1911."),
        ("WEND TRUST CORP.", "Organized in 1920."),
    ]
    assert found[1].details == {"town": "Dayton"}


def test_names_can_be_found_by_a_pattern():
    rules = Rules(entries="pattern", name_patterns=("No. #* Ltd.",), headings={"capital": ("Stock",)})
    found = entries("No. 1 Holm Ltd.\nStock: £5.\nNo. 22 Wend Ltd.\nStock: £7.", rules)
    assert of_type(found, "capital") == [("No. 1 Holm Ltd.", "£5."), ("No. 22 Wend Ltd.", "£7.")]


@pytest.mark.parametrize("pattern", ["*a" * 49 + "b", "(a+)+$", "[", "[z-a]", "\\"])
def test_no_pattern_hangs_or_fails(pattern):
    found = entries("a" * 5000 + "!", Rules(entries="pattern", name_patterns=(pattern,), alias_words=(pattern,)))
    assert [entry.kind for entry in found] == ["unassigned"]


def test_the_outline_and_the_plain_text_of_a_book():
    pages = [plain_page(TEWES)]
    assert outline(pages, HANDBUCH)[:2] == [(1, "Ahlenbrock & Tewes G. m. b. H."), (2, "Fernruf")]
    assert plain_text(pages, HANDBUCH).endswith("Fabrikationsprogramm: Kreiselpumpen,\nKran- u. Aufzugbau.")


def test_the_plain_text_of_an_announcement_is_in_paragraphs():
    prose = (
        "报告期内，公司的陶瓷窑炉运转正常，各条生产线按照年初的安排完成了检修，产品销往沿江各省，货款回收情况良好。" * 3
    )
    page = plain_page("\n".join(prose[at : at + 30] for at in range(0, len(prose), 30)))
    assert plain_text([page], load_rules("announcements")) == prose
