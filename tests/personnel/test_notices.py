from itertools import product

import pytest

from annotation.presets import load_preset, load_starter
from annotation.text import tagged
from learning.core.model import Model
from learning.core.starters import starter_model
from learning.core.training import train
from learning.engines.personnel.joining import join_tags
from tests.personnel.reading import notices_of, records_by


@pytest.fixture
def starter():
    return starter_model("announcements", "personnel-change")


@pytest.mark.parametrize("notice", notices_of("notices"), ids=lambda notice: notice["about"])
def test_the_starter_reads(starter, notice):
    assert records_by(starter, notice["text"]) == sorted(notice["records"])


def test_whoever_succeeds_without_a_post_takes_the_leavers_only_one(starter):
    assert records_by(starter, "韩景舟先生因退休辞去总经理职务，由陆晚晴女士接任。") == [
        "韩景舟|先生|总经理|退休|陆晚晴|女士|总经理"
    ]
    assert records_by(starter, "韩景舟先生因退休辞去董事、总经理职务，由陆晚晴女士接任。") == [
        "韩景舟|先生|董事、总经理|退休|陆晚晴|女士|"
    ]


def test_a_crowded_or_incomplete_notice_is_less_sure_than_a_plain_one(starter):
    plain, crowded, incomplete, empty = starter.predict(
        [
            "韩景舟先生因退休辞去董事职务。",
            "韩景舟先生、陆晚晴女士因退休分别辞去董事、监事职务。",
            "韩景舟先生提出辞职。",
            "某位高管已经挂冠而去。",
        ]
    )
    assert plain.confidence > crowded.confidence > incomplete.confidence
    assert empty.confidence < 0.5
    assert not starter.may_accept


@pytest.mark.parametrize(
    "text",
    [
        "山田健一郎先生因个人原因辞去董事职务。",
        "韩景舟先生因前述情形之外的事由辞去董事职务。",
        "韩景舟先生因个人原因辞去董事及由其兼着的提名委员会委员职务。",
        "韩景舟先生因个人原因辞去云渚电子董事职务。",
        "韩景舟先生、陆远先生因个人原因辞去董事职务。董事会提名陆晚晴女士为董事候选人。",
    ],
    ids=["odd name", "odd reason", "list cut short", "another company", "whose successor"],
)
def test_a_doubtful_reading_goes_to_the_queue(starter, text):
    plain, doubtful = starter.predict(["韩景舟先生因个人原因辞去董事职务。", text])
    assert doubtful.confidence < 0.5 < plain.confidence


def test_tags_that_a_person_set_are_joined_wherever_the_name_is_tagged():
    section = tagged(
        "收到[韩景舟|leaver-name]、[小野寺健|leaver-name]的来信。小野寺健因[回国|reason]交卸[掌门|leaver-post]，"
        "韩景舟交卸[监事|leaver-post]。\n新的[掌门|successor-post]是[陆晚晴|successor-name]。"
    )
    assert join_tags(section.text, section.spans)[0] == [(0, 4), (1, 2, 3, 5, 6)]


def test_a_fixed_tag_changes_the_suggested_record(starter):
    section = tagged("韩景舟先生辞去董事职务，他将[出国深造|reason]。")
    again = starter.redecode(section, section.spans, [])
    assert [[again.printed(again.spans[at]) for at in record.spans] for record in again.records] == [
        ["韩景舟", "先生", "董事", "出国深造"]
    ]


@pytest.mark.parametrize(
    "text", ["（全是括号）", "先生", "@@@辞去董事职务", "韩景舟先生辞去", "\n为\n", "𠮷田先生辞职。"]
)
def test_odd_text_gives_valid_tags(starter, text):
    [section] = starter.predict([text])
    section.validate()
    assert all("@" not in section.printed(span) for span in section.spans)


def test_corrections_teach_a_wording_and_a_convention_that_the_rules_lack(tmp_path):
    names = ["".join(name) for name in product("赵钱孙李", ["海峰", "玉兰", "文", "建平", "小虎"])]
    posts = ["总经理", "财务总监", "董事长", "董事会秘书"] * 5
    reasons = ["工作变动", "个人原因", "退休", "身体原因", "工作需要"] * 4
    corrected = [
        tagged(
            f"[{old}|leaver-name][先生|leaver-sex]因[{reason}|reason]辞去公司[{post}|leaver-post]职务。"
            f"现由[{new}|successor-name][女士|successor-sex]代行[{post}|successor-post]职责。"
        )
        for old, new, post, reason in zip(names[:10], names[10:], posts, reasons, strict=False)
    ]
    [tagset] = load_preset("announcements").types
    examples = load_starter("announcements", "personnel-change")
    train(tagset, corrected, starter=examples, language="zh").save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    text = "韩景舟先生因工作调动辞去公司总工程师职务。现由陆晚晴女士代行总工程师职责。"
    assert records_by(starter_model("announcements", "personnel-change"), text) == ["韩景舟|先生|总工程师|工作调动|||"]
    assert records_by(model, text) == ["韩景舟|先生|总工程师|工作调动|陆晚晴|女士|总工程师"]
