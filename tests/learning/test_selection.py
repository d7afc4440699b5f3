from learning.core.selection import choose

SALES = [f"Ventes de l'exercice {year} : {year % 97}.000 fr." for year in range(1920, 1940)]
SEATS = [f"Siège social à Paris, {number}, rue du Port." for number in range(10, 20)]


def test_the_first_picks_cover_each_common_wording_and_pass_over_a_freak():
    pool = [*SALES, *SEATS, "Zq xv! Wk ## jj ~~ ploum"]
    picks = choose(pool, None, [], 2)
    assert sorted(pool[pick.index][:5] for pick in picks) == ["Siège", "Vente"]
    assert {pick.reason for pick in picks} == {"typical"}


def test_wording_that_nobody_has_verified_comes_first():
    [pick] = choose(SALES[3:] + SEATS, [0.4] * 27, SALES[:3], 1)
    assert (pick.index >= 17, pick.reason) == (True, "new-wording")


def test_of_like_sections_the_doubtful_one_comes_first():
    assert choose(SEATS[1:], [0.9] * 4 + [0.1] + [0.9] * 4, SEATS[:1], 1) == [(4, "doubtful")]


def test_of_two_sections_that_teach_the_same_the_shorter_comes_first():
    assert choose([f"{SEATS[0]} {SEATS[1]} {SEATS[2]}", SEATS[3]], None, [], 1)[0].index == 1


def test_each_section_is_picked_once_even_if_all_are_blank():
    assert sorted(pick.index for pick in choose(["", " ", ""], None, [], 5)) == [0, 1, 2]
    assert choose([], None, [], 5) == []
