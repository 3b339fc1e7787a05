import base64
import contextlib
import errno
import os
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import wyb
from tests.support import public_files, random_weights
from wyb._eval import xml_format
from wyb._eval.weights import create_weights, load_weights
from wyb._rules.game_loader import load_game

VALUES = [300, 50, -90, -40, 60, 200, 90, -95, -80, 50, 1000]
LINES = [f'<Weight Index="{index}">{value}</Weight>' for index, value in enumerate(VALUES)]
HEAD = '<EvaluationWeights ML-Type="TD-Leaf-Lambda">\n'
HEAD += "<Parameters><Name>Évál</Name><NumWeights>11</NumWeights></Parameters>\n<Weights>\n"


def document(lines=LINES):
    return HEAD + "\n".join(lines) + "\n</Weights>\n</EvaluationWeights>\n"


OLD = document()


@pytest.fixture
def load(tmp_path):
    def read(data, **options):
        (tmp_path / "w.xml").write_bytes(data.encode() if isinstance(data, str) else data)
        return load_weights(tmp_path / "w.xml", **options)

    return read


def declared(encoding):
    return (f'<?xml version="1.0" encoding="{encoding}"?>\n' + OLD).encode(encoding)


@pytest.mark.parametrize(
    "data",
    [
        OLD,
        "\ufeff" + OLD,
        OLD.replace("\n", "\r\n\t  "),
        OLD.replace(">300<", "> 3<!-- tuned -->00\n<").replace(
            "<Weights>", "<Weights><!-- <!DOCTYPE -->"
        ),
        OLD.replace("1000", "1e3").replace(">50<", ">+50.<"),
        document(LINES[::-1]),
        *map(declared, ["UTF-16", "ISO-8859-1", "windows-1252"]),
    ],
    ids=range(9),
)
def test_files_as_people_save_them(load, data):
    weights = load(data)
    assert (weights.name, weights.features, list(weights.values.values())) == (
        "Évál",
        "classic",
        VALUES,
    )


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("", 1, "malformed XML"),
        (OLD.replace("50</Weight>", "50</weight>", 1), 5, "malformed XML"),
        ("<html/>", 1, "not a weights file"),
        (OLD.replace(">11<", ">12<"), 2, "12 weights.*need 11"),
        (document(LINES[:4] + LINES[5:]), 3, "Index 4 .* is missing"),
        (OLD.replace('"4"', '"3"'), 8, "Index 3 is repeated"),
        (OLD.replace('"4"', '"11"'), 8, "too high"),
        (OLD.replace(' Index="4"', ""), 8, "missing its Index"),
        (
            OLD.replace('"5"', '"5" Name="center"'),
            9,
            "unknown feature 'center': did you mean 'centre'",
        ),
        (OLD.replace('"5"', '"5" Name="blocks"'), 9, "'blocks' has Index 6"),
        *((OLD.replace("300", text), 4, "NaN and infinity") for text in ("NaN", "-inf", "1e999")),
        (OLD.replace("300", "3,5"), 4, "comma"),
        (OLD.replace("300", "3_00"), 4, "not a number"),
        (
            OLD.replace("</Parameters>", "<Game>gomoku</Game></Parameters>"),
            2,
            "'gomoku', not 'wyb'",
        ),
        (
            OLD.replace("</Parameters>", "<Features>x.py</Features></Parameters>"),
            2,
            "no feature set",
        ),
        (OLD.replace("</Parameters>", "<Scale>0</Scale></Parameters>"), 2, "above zero"),
        (OLD.replace("ML-Type", 'Version="99" ML-Type'), 1, "newer"),
        (OLD.replace("<Weights>", '<Weights Colour="white">'), 3, "two with Colour"),
        ('\n<!DOCTYPE a [<!ENTITY n "1">]>' + OLD.replace("300", "&n;"), 2, "DTD or entities"),
        (OLD.replace("300", "&n;"), 4, "[Ee]ntity"),
        (OLD.replace("</Parameters>", "<Scael>9</Scael></Parameters>"), 2, "did you mean 'Scale'"),
        (OLD.replace("</Weights>", "</Weights><Bias>1</Bias>"), 15, "<Bias> does not belong"),
        (OLD.replace("300", "3<b>00</b>"), 4, "<b> does not belong in <Weight>"),
        (OLD.replace("<Weights>", '<Weights Color="black">'), 3, "did you mean 'Colour'"),
        (OLD.replace('"5"', '"5" name="blocks"'), 9, "did you mean 'Name'"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_refusals_name_the_file_line_and_cause(load, data, line, cause):
    with pytest.raises(wyb.WeightsError, match=rf"w\.xml, line {line}: .*{cause}"):
        load(data, game="wyb")


def test_the_size_limit(tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.truncate(10**9)
    with pytest.raises(wyb.WeightsError, match="limit of 64,000,000 bytes"):
        load_weights(tmp_path / "big.xml")


@pytest.mark.parametrize(
    ("part", "cause"), [("<a/>", "does not belong"), ('<Weight Index="0"/>', "limit of 1,000")]
)
def test_junk_is_refused_before_its_end_is_parsed(load, monkeypatch, part, cause):
    monkeypatch.setattr(xml_format, "MAX_PARTS", 1000)
    with pytest.raises(wyb.WeightsError, match=cause):
        load(HEAD + part * 100_000 + "<<<")


def test_a_huge_dtd_is_refused_before_it_is_parsed(load):
    with pytest.raises(wyb.WeightsError, match="too long for any part"):
        load(f"<!DOCTYPE a [<!ELEMENT a ({'b|' * 10**6}b)>]><a/>")


def test_a_network_needs_a_width(load):
    text = load_weights("champion", "fencemaster").to_xml()
    with pytest.raises(wyb.WeightsError, match="Width must be from 1 to"):
        load(re.sub(rb'Width="\d+"', b'Width="0"', text))


def test_a_file_is_parsed_again_only_if_its_content_has_changed(load, tmp_path):
    first, dated = load(OLD), (tmp_path / "w.xml").stat()
    assert load(OLD) is first
    (tmp_path / "w.xml").write_bytes(OLD.replace("300", "301").encode())
    os.utime(tmp_path / "w.xml", ns=(dated.st_atime_ns, dated.st_mtime_ns))
    assert load_weights(tmp_path / "w.xml").values["piece_lead"] == 301


def test_the_2018_programs_own_files():
    files = {path.stem: path for path in public_files("weights/*.xml")}
    white, black = (load_weights(files[f"{side}_weights"]) for side in ("white", "black"))
    assert white.with_second_side(black) == load_weights("classic")
    with pytest.raises(wyb.WeightsError, match=r"line 1: the file has 12 weights"):
        load_weights(files["eval_weights"])


@pytest.mark.parametrize("features", ["standard", "patterns"])
def test_a_round_trip_keeps_every_bit(features, tmp_path):
    weights = random_weights("wyb", features, seed=1)
    vectors = weights.model.vectors.copy()
    vectors[0, :3] = 5e-324, -0.0, 1.7e308
    weights = replace(
        weights.with_vectors(vectors), name='a<b>&"c', scale=0.1, provenance={"Seed": "<1>"}
    )
    weights.save(tmp_path / "w.xml")
    back = load_weights(tmp_path / "w.xml")
    assert back.model.vectors.tobytes() == vectors.tobytes()
    assert (back.name, back.scale, back.provenance) == ('a<b>&"c', 0.1, {"Seed": "<1>"})


@pytest.mark.parametrize("size", [8, 10**8])
def test_a_table_must_unpack_to_its_size(size, load, tmp_path):
    create_weights(features="patterns").save(tmp_path / "p.xml")
    packed = base64.b64encode(zlib.compress(bytes(size), 1)).decode()
    with pytest.raises(wyb.WeightsError, match="exactly 19,683 weights"):
        load(re.sub(r'(?<=base64">)[^<]+', packed, (tmp_path / "p.xml").read_text(), count=1))


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    load_weights("classic").save(tmp_path / "w.xml")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(wyb.SettingError, match="No space left"):
        load_weights("defence").save(tmp_path / "w.xml")
    assert load_weights(tmp_path / "w.xml") == load_weights("classic")
    assert [path.name for path in tmp_path.iterdir()] == ["w.xml"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, len(OLD)), st.text('<>/"&-.,e09 W\0', max_size=2)), max_size=3
    )
)
def test_a_damaged_file_is_refused_or_whole(tmp_path_factory, edits):
    text, path = OLD, tmp_path_factory.getbasetemp() / "damaged.xml"
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    path.write_bytes(text.encode())
    with contextlib.suppress(wyb.WeightsError):
        assert np.isfinite(list(load_weights(path).values.values())).sum() == 11


def test_show_diff_and_convert(cli, tmp_path):
    shown = cli("weights", "show", "classic", "--json").json
    assert (shown["name"], shown["game"], shown["features"]) == ("classic", "wyb", "classic")
    assert list(shown["weights"].items())[11] == ("black.piece_lead", 500)
    assert cli("weights", "convert", "classic", "--classic-files", "old").status == 0
    root = etree.parse(tmp_path / "old" / "black_weights.xml").getroot()
    assert root.findtext("Parameters/NumWeights") == "11"
    assert [float(each.text) for each in root.find("Weights")][:3] == [500, 20, -200]
    both = "old/white_weights.xml,black=old/black_weights.xml"
    assert cli("weights", "diff", "classic", both).out == "No differences.\n"
    changes = cli("weights", "diff", "classic", "old/white_weights.xml", "--json").json["weights"]
    assert next(iter(changes.items())) == ("black.piece_lead", {"a": 500, "b": 300, "change": -200})
    assert (
        "only the classic features"
        in cli("weights", "convert", "defence", "--classic-files", "x").refusal
    )


def test_another_board_size_is_refused_by_name(cli):
    create_weights(game=load_game("gomoku", size=9)).save("nine.xml")
    assert "size 9, not 11" in cli("match", "nine.xml", "random", "--game", "gomoku").refusal
    assert cli("weights", "show", "nine.xml", "--json").json["options"] == {"size": 9}


def test_a_difference_too_large_for_a_float_is_still_json(cli):
    for name, value in (("a.xml", -1.7e308), ("b.xml", 1.7e308)):
        create_weights({"pieces": value}, features="material").save(name)
    found = cli("weights", "diff", "a.xml", "b.xml", "--json").json
    assert found["weights"]["pieces"]["change"] > 1.7e308


def test_saving_to_a_link_that_leads_nowhere(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    load_weights("material").save(tmp_path / "loop")
    assert load_weights(tmp_path / "loop") == load_weights("material")
