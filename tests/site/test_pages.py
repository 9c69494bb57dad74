"""What a built page says."""

import unicodedata

import pytest

from regnotes_site.common.files import read_rows, read_terms
from regnotes_site.pages.numbers import choose_particle, fixed, p_value, percent, scientific


def test_a_page_quotes_the_example_and_numbers_its_equation(book):
    korean = book.article("ko")
    assert "기울기는 2.2로 추정된다." in korean.text
    assert korean.select_one("#eq-slope .number").text == "(1.1)"
    assert korean.select_one("#eq-slope math")
    assert korean.samp.text == "2.200"


def test_changing_the_data_changes_the_page_and_its_particle(book):
    book.article()
    book.replace("docs/lines/points.csv", "4,8", "4,9.2")
    assert "기울기는 2.6으로 추정된다." in book.article("ko").text


def test_changing_a_module_beside_the_example_changes_the_page(book):
    book.add_code("from extra import word\nprint(word)")
    for word in ("old", "new"):
        book.write("docs/lines/extra.py", f"word = {word!r}")
        assert book.article().samp.text.endswith(word)


def test_changing_a_label_redraws_the_korean_figure_alone(book):
    book.add_code("# %% plot\nimport matplotlib.pyplot as plt\nplt.bar(['Height'], [slope])")
    book.add_text('<% call figure("plot", alt="A bar") %>The slope.<% endcall %>')

    def figures():
        assert book.article("ko").select_one("#fig-plot .label").text == "그림\xa01.1"
        return [(book.site / lang / "lines/plot.svg").read_text("utf-8") for lang in ("", "en")]

    korean, english = figures()
    book.replace("docs/labels.tsv", "키", "신장")
    assert "키" in korean and "Height" not in korean and "Height" in english
    assert figures() == [figures()[0], english] and "신장" in figures()[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
    ids=["BOM", "CRLF", "NFD"],
)
def test_files_as_people_save_them_give_the_same_page(book, save):
    clean = str(book.article("ko"))
    for path in (book.root / "docs").rglob("*.*"):
        path.write_bytes(save(path.read_text(encoding="utf-8")).encode())
    assert str(book.article("ko")) == clean


def test_spaces_around_the_front_matter_do_not_lose_it(book):
    book.replace("docs/lines/index.en.md", "# Lines", "\n--- \ndescription: Fits. \n--- \n# Lines")
    assert "description" not in book.article().text
    assert '<meta name="description" content="Fits.">' in book.html()


def test_labels_that_a_spreadsheet_has_padded(book):
    book.write("docs/labels.tsv", "en\tko\t\nHeight\t키\t\n")
    book.add_code("# Height")
    assert "# 키" in book.article("ko").code.text


def test_output_names_and_values_stay_text(book):
    name = "<script>a|b</script> *c* cost($) or tax($) << 1 >>"
    book.add_code(f"name = {name!r}\nprint(name)\n# %% frame\npd.DataFrame({{name: [name]}})")
    book.add_text('<< name >>\n\n<% call table("frame") %>Names.<% endcall %>')
    article = book.article()
    assert not article.select("script, em, table math")
    assert article.th.text == article.td.text == name
    assert article.text.count(name) == 4 + 1  # and once in the code


@pytest.mark.parametrize(
    ("text", "formulas"),
    [("$5 or $6", 0), ("$5, or $x$", 1), ("$5 ($x$)", 1), ("$5/$6", 0), ("`$x$`", 0), ("$2x$", 1)],
)
def test_a_price_starts_no_formula(book, text, formulas):
    book.add_text(text)
    assert len(book.article().select("math")) == 1 + formulas


def test_a_file_that_the_example_writes_is_served_by_the_first_build(book):
    book.add_code("points.to_csv('tidy.csv')")
    book.add_text("[The table](tidy.csv)")
    assert book.problems() == "" and (book.site / "en/lines/tidy.csv").exists()


def test_only_links_are_tidied(book):
    book.add_text("Run `a/./b` in c/./d, then go [home](../index.en.md#top) or [here](index.md).")
    article = book.article()
    assert "Run a/./b in c/./d" in article.text
    assert [link["href"] for link in article.select("p a")[1:3]] == ["../#top", "./"]


def test_terms_may_lack_their_empty_last_fields(book):
    book.write("docs/terms.tsv", "en\tko\nslope\t기울기\nline\t직선\t선\n")
    book.add_text(
        "<% for en, ko, variants, chapter in terms %><< ko >>/<< variants >>;<% endfor %>"
    )
    assert "기울기/;직선/선;" in book.article().text


def test_a_declared_error_is_shown(book):
    book.add_code('# %% wrong raises="RegnotesError"\nrn.lm("y ~ z", points)')
    book.add_text('<< cell("wrong") >>')
    assert "Error: " in book.article().select("samp")[1].text


def test_unseeded_random_numbers_are_the_same_in_every_build(book):
    code = "import numpy as np\nprint(np.random.default_rng().random(), np.random.rand())"
    outputs = set()
    for padding in ("", "\npass"):
        book.add_code(code + padding)
        outputs.add(book.article().samp.text)
    assert len(outputs) == 1


def test_bibtex_keeps_the_capital_of_a_name(book):
    book.replace("docs/lines/index.en.md", "# Lines", "# Counts & the Poisson model")
    assert r"title = {Counts \& the {Poisson} model}" in book.article().select_one("#cite").text


def test_an_address_appears_only_once_the_owner_sets_it(book):
    assert "http" not in book.article().select_one("#cite").text
    assert "<loc>" not in (book.site / "sitemap.xml").read_text(encoding="utf-8")
    book.replace("mkdocs.yml", "theme:", "site_url: https://example.org/notes\ntheme:")
    address = "https://example.org/notes/en/lines/"
    assert f"url = {{{address}}}" in book.article().select_one("#cite").text
    assert f'hreflang="en" href="{address}"' in book.html("ko")
    assert f"<loc>{address}</loc>" in (book.site / "sitemap.xml").read_text(encoding="utf-8")
    assert 'href="/notes/en/"' in (book.site / "404.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "phrase",
    [
        "0.42 로",
        "0.43 으로",
        "0.7 로",
        "20 으로",
        "3.14 는",
        "2.50 은",
        "36% 는",
        "10⁻⁴ 은",
        "(2.3) 을",
        "2장 이",
        "1 과",
    ],
)
def test_particles(phrase):
    spoken, right = phrase.split()
    [forms] = [f for f in ["은 는", "이 가", "을 를", "과 와", "으로 로"] if right in f.split()]
    assert {choose_particle(spoken, typed) for typed in forms.split()} == {right}


def test_only_a_particle_is_changed(book):
    book.add_text("<< 2 >>이다, << 3 >>가지, << 3 >>와는, $n = << 3 >>$를, << 3 >>로부터")
    book.replace(
        "docs/lines/index.ko.md", "3 >>로부터", "3 >>로부터 << 2 >>이라고 << 3 >>나 << 3 >>나누기"
    )
    text = book.article("ko").text
    assert "2라고 3이나 3나누기" in text
    assert "2이다, 3가지, 3과는" in text and "을, 3으로부터" in text


def test_the_past_copula_agrees_and_a_gloss_does_not_decide(book):
    book.add_text("<< 3 >>였다, << 2 >>이었고, 평균(참값은 << 9 >>)과, 구간 (<< 1 >>, << 3 >>)를")
    assert "3이었다, 2였고, 평균(참값은 9)과, 구간 (1, 3)을" in book.article("ko").text


def test_numbers():
    assert [fixed(-0.001, 2), fixed(-1234.56, 1), fixed(1234, -2)] == ["0.00", "−1,234.6", "1,200"]
    assert [percent(0.594).tex, fixed(1234).tex] == [r"59\%", "1{,}234"]
    assert scientific(0.00012).tex.split() == ["1.2", r"\times", "10^{-4}"]
    assert [p_value(0).split(), p_value(0.0321).split()] == [["<", "0.001"], ["=", "0.032"]]
    with pytest.raises(ValueError, match="not a finite number"):
        fixed(float("nan"))


@pytest.mark.parametrize(
    ("saved", "row"),
    [
        ('en\tko\n"a, b"\t"""가"" 나"', ["a, b", '"가" 나']),
        ('"EN"\t"KO"\n"a"\t"가"', ["a", "가"]),
        ('en\tko\n"a" or "b"\t"가"', ['"a" or "b"', '"가"']),
    ],
)
def test_a_spreadsheet_s_quotes_are_dropped_and_typed_ones_kept(book, saved, row):
    book.write("list.tsv", saved)
    assert read_rows(book.root / "list.tsv", ["en", "ko"]) == [(2, row)]
    assert read_terms(book.root / "list.tsv") == [[*row, "", ""]]


def test_a_variable_may_be_called_terms(book):
    book.add_code("terms = ['a', 'b']")
    book.add_text("Count: << terms|length >>.")
    assert "Count: 2." in book.article().text
