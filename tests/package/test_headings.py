"""Korean headings are for printing; code keeps the English names."""

import pandas as pd
import pytest

import regnotes as rn
from regnotes.language import in_language

BIRTHS = rn.data.load("birthwt").rename(columns={"lwt": "size"})
FIT = rn.glm("low ~ size + smoke", BIRTHS, "binomial")


@pytest.mark.parametrize(
    ("table", "name", "printed"),
    [
        (rn.effects(FIT).round(3), "estimate", "추정값"),
        (rn.effects(FIT).T, "estimate", "추정값"),
        (FIT.odds_ratios().round(2).sort_values("lower"), "odds_ratio", "오즈비"),
        (FIT.predict(interval="confidence").head(), "lower", "하한"),
        (FIT.influence(), "cooks_distance", "쿡의 거리"),
        (rn.roc(FIT), "threshold", "임계값"),
        (FIT.pseudo_r2.round(2), "mcfadden", "맥패든"),
    ],
)
def test_headings_follow_the_language(table, name, printed):
    assert name in repr(table)
    with in_language("ko"):
        assert printed in repr(table) and name not in repr(table)
        assert name in table.to_csv()
        if isinstance(table, pd.DataFrame):
            assert printed in table._repr_html_()


def test_the_user_s_names_are_not_translated():
    with in_language("ko"):
        for table in rn.effects(FIT).round(2), rn.effects(FIT).T, FIT.influence().assign(size=1):
            assert "size" in repr(table)


def test_a_printed_heading_leads_to_the_name():
    table = rn.effects(FIT)
    with in_language("ko"):
        for key in "추정값", ["se", "추정값"]:
            with pytest.raises(KeyError, match="'estimate'"):
                table[key]


def test_a_fault_in_the_clusters_names_their_column():
    data = {"y": [1, 2, 4, 3], "거주 지역": ["서울", "서울 ", "부산", "부산"]}
    with pytest.raises(rn.RegnotesError, match="거주 지역"):
        rn.lm("y ~ 1", data, cluster="거주 지역")
