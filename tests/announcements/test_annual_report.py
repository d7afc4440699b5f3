"""An invented report in the Shanghai exchange's form. It checks kinds of heading, and proves no accuracy."""

import pytest

from annotation.sectioning.chapters import outline
from tests.announcements.typeset import Document

PROSE = "本公司按照实际发生的成本对窑炉和厂房进行初始计量，并在其预计使用年限内按直线法逐月计提折旧，年末复核残值。"
NONE, SOME = "□适用 √不适用", "√适用 □不适用"
TABLE = [
    ["项目", "期末余额", "期初余额"],
    ["一、账面原值", "5", "4"],
    ["1.期初余额", "3", "2"],
    ["（1）购置", "1", "1"],
]

# A heading is (level, title), a table a list, and anything else a paragraph.
REPORT = [
    (1, "重要提示"),
    (2, "一、 本公司各位董事和监事均已读过这份年度报告，认为其中所写的事项真实、准确、完整，"
        "没有应当写明而未写明的事项，并愿意为此负责。"),
    (2, "二、 全体董事到会。"),
    (2, "三、 风险说明"),
    SOME,
    PROSE,
    (1, "第一节 释义"),
    (2, "一、 释义"),
    TABLE,
    (1, "第二节 经营情况"),
    (2, "一、 主要经营情况"),
    (3, "(一) 主营业务分析"),
    (4, "1. 收入和成本分析"),
    SOME,
    (5, "(1). 分行业、分产品、分地区情况"),
    "单位：元 币种：人民币",
    TABLE,
    (5, "(2). 产销量"),
    NONE,
    (4, "2. 费用"),
    NONE,
    (3, "(二) 2031年度资产、负债情况"),
    (4, "1. 截至报告期末，资产受限的情况："),
    NONE,
    (3, "(三) 持股 5.00%以上的股东"),
    NONE,
    (2, "二、 公司如果因为不适用有关准则或者出于其他特殊原因，未能按照规定的格式和内容披露经营情况，"
        "应当在这里说明有关的情况和原因，并且说明今后打算采取的办法"),
    NONE,
    (1, "第三节 财务报告"),
    (2, "一、 审计报告"),
    SOME,
    PROSE,
    (2, "二、 财务报表"),
    "一、营业总收入 1,200.00 900.00",
    "二、营业总成本 1,100.00 850.00",
    (2, "三、 会计政策"),
    (3, "1. 会计期间"),
    PROSE,
    (3, "2. 营业周期"),
    (3, "3. 记账本位币"),
    (3, "4. 应收款项"),
    (4, "(1). 单项金额较大的应收款项："),
    SOME,
    (4, "(2). 按组合计提准备的应收款项："),
    SOME,
    "(1) 账龄在一年以内的，按百分之五计提；",
    "(2) 账龄在一年以上的，按百分之二十计提；",
    "(3) 账龄在三年以上的，全额计提。",
    (4, "(3). 单项金额较小的应收款项："),
    NONE,
    (3, "5. 固定资产"),
    PROSE,
    (2, "四、 报表项目注释"),
    (3, "1、 货币资金"),
    SOME,
    TABLE,
    (3, "2、 1年内到期的非流动资产"),
    NONE,
    (3, "3、 在建工程"),
    (4, "(4). 本期计提的减值准备："),
    NONE,
    (3, "4、 借款"),
    (4, "(1). 借款分类"),
    (5, "1) 抵押借款"),
    NONE,
    (5, "2) 保证借款"),
    NONE,
    (1, "第四节 备查文件目录"),
    TABLE,
]  # fmt: skip


@pytest.mark.parametrize("bold", [True, False], ids=["bold headings", "type that shows no bold"])
def test_the_headings_of_a_report_in_the_exchanges_form_are_found(bold):
    document = Document(head="2031 年年度报告")
    document.paragraph("青岚陶瓷股份有限公司", 22, bold, centred=True).new_page()
    for part in REPORT:
        if isinstance(part, list):
            document.table(part)
        elif isinstance(part, str):
            document.paragraph(part, indent=2 if part == PROSE else 0)
        else:
            document.paragraph(part[1], 14 if part[0] == 1 else 10, bold, centred=part[0] == 1)
    expected = [part for part in REPORT if isinstance(part, tuple)]
    if not bold:
        # Whole sentences in ordinary type, with nothing under them, are a list for all that one can tell.
        expected = [part for part in expected if not part[1].endswith("。")]
    assert outline(document.pages()) == expected
