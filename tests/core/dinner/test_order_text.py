"""Orders as people type them."""

import pytest

from core.dinner.model import OrderLine
from core.dinner.order_text import OrderReader
from core.errors import UserError
from core.money import Money

PRICES = {"Garlic Naan": 350, "Diet Coke": 200, "Fish, chips and peas": 1400, "Samosa (2 pcs)": 500, "4 Seasons": 1200}
PRICES |= {"Three-cheese melt": 700, "Chicken wings (6)": 800, "Bean salad": 600, "Spring rolls": 450}
NUMBERED_DISHES = ("3 bean chilli", "three bean chilli", "4 cheese pizza", "7 up", "5 spice duck", "2 course lunch")
FIVE_POUND_BEERS = (
    *("3 beers £5 each", "3 beers £5ea", "3 beers (£5 each)", "3 beers @ £5", "3 beers at £5 Each", "beers £5 x3"),
    *("beers 3 x £5", "3 beers for £15", "3 beers (£15 total)", "three beers = 15.00", "beers (x3) £15 in all"),
)
MENU = [
    OrderLine(name, price=Money(price, "GBP"))
    for name, price in (PRICES | {"Lamb Rogan Josh": 1800, "Pork fried rice": 900}).items()
]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2 garlic naans", [(2, "Garlic Naan", 350, "")]),
        ("garlic naan x2", [(2, "Garlic Naan", 350, "")]),
        ("- 3x garlic naan (well done)", [(3, "Garlic Naan", 350, "well done")]),
        ("rogan josh, no coriander", [(1, "Lamb Rogan Josh", 1800, "no coriander")]),
        (
            "rogan josh extra hot, 2 samosa (2 pcs)",
            [(1, "Lamb Rogan Josh", 1800, "extra hot"), (2, "Samosa (2 pcs)", 500, "")],
        ),
        ("fish, chips and peas", [(1, "Fish, chips and peas", 1400, "")]),
        ("4 seasons", [(1, "4 Seasons", 1200, "")]),
        ("coke; fried rice", [(1, "coke", None, ""), (1, "fried rice", None, "")]),
        ("2 x fish, chips and peas £15.00 (mushy)", [(2, "Fish, chips and peas", 1500, "mushy")]),
        ("Kronenbourg 1664, tea 1 cup", [(1, "Kronenbourg 1664", None, ""), (1, "tea 1 cup", None, "")]),
        ("5 spice tofu 8.00", [(1, "5 spice tofu", 800, "")]),
        ("2 pad thai £11.50 each", [(2, "pad thai", 1150, "")]),
        ("soup 4,50 + bread (brown, toasted) £1", [(1, "soup", 450, ""), (1, "bread", 100, "brown, toasted")]),
        ("chicken 65, 7 up, 12 inch pizza", [(1, name, None, "") for name in ("chicken 65", "7 up", "12 inch pizza")]),
        ("I'll have two garlic naans and a lassi please", [(2, "Garlic Naan", 350, ""), (1, "lassi", None, "")]),
        ("1. x2 the garlic naan, mild", [(2, "Garlic Naan", 350, "mild")]),
        ("2 roti for £7", [(2, "roti", 350, "")]),
        ("2 garlic naan £7", [(2, "Garlic Naan", 350, "")]),
        ("2 garlic naan £7 each", [(2, "Garlic Naan", 700, "")]),
        ("wine 0,75 l £24", [(1, "wine 0,75 l", 2400, "")]),
        ("garlic naan £3.50 and no butter", [(1, "Garlic Naan", 350, "no butter")]),
        ("garlic naan with diet coke", [(1, "garlic naan with diet coke", None, "")]),
        *((text, [(3, "beers", 500, "")]) for text in FIVE_POUND_BEERS),
        ("3 beers for £10", [(2, "beers", 333, ""), (1, "beers", 334, "")]),
        ("3 garlic naan £10", [(2, "Garlic Naan", 333, ""), (1, "Garlic Naan", 334, "")]),
        ("2 garlic naan £3.80", [(2, "Garlic Naan", 380, "")]),
        *((text, [(1, "korma", 1295, "")]) for text in ("korma, £12.95", "korma:12.95", "£12.95 korma", "korma£12.95")),
        ("£9 for 3 beers", [(3, "beers", 300, "")]),
        ("2 poppadoms, 90p each", [(2, "poppadoms", 90, "")]),
        ("just lassi, x2 thanks!", [(2, "lassi", None, "")]),
        *((f"{name} £9", [(1, name, 900, "")]) for name in NUMBERED_DISHES),
        *((f"2 {name}", [(2, name, None, "")]) for name in NUMBERED_DISHES),
        ("four seasons £13", [(1, "4 Seasons", 1300, "")]),
        ("3 cheese melt", [(1, "Three-cheese melt", 700, "")]),
        ("2 cheese burgers", [(2, "cheese burgers", None, "")]),
        ("1 x 3 egg omelette", [(1, "3 egg omelette", None, "")]),
        ("3 x bean chilli", [(3, "bean chilli", None, "")]),
        ("korma 12.50 rice 3.00", [(1, "korma", 1250, ""), (1, "rice", 300, "")]),
        *(
            (f"dosa £12{joined} lassi £3", [(1, "dosa", 1200, ""), (1, "lassi", 300, "")])
            for joined in ("", " and", " &", " with")
        ),
        ("pizza 12,50 kola 3,00", [(1, "pizza", 1250, ""), (1, "kola", 300, "")]),
        ("dosa £12 no onions", [(1, "dosa", 1200, "no onions")]),
        ("2 dosas = £25", [(2, "dosas", 1250, "")]),
        ("lamb rogan josh & garlic naan 🙏", [(1, "Lamb Rogan Josh", 1800, ""), (1, "Garlic Naan", 350, "")]),
        ("can I get four garlic naan", [(4, "Garlic Naan", 350, "")]),
        ("2 xiao long bao", [(2, "xiao long bao", None, "")]),
        ("2 小籠包", [(2, "小籠包", None, "")]),
        *(
            (f"{beers}{joined} wine £7", [(3, "beers", 500, ""), (1, "wine", 700, "")])
            for beers in FIVE_POUND_BEERS
            for joined in (",", " and", " and a", " &", ", and", " +")
        ),
        ("2 naan 3.50 each rice 3.00.", [(2, "naan", 350, ""), (1, "rice", 300, "")]),
        ("2 dips £1 for both then cake £5", [(2, "dips", 50, ""), (1, "cake", 500, "")]),
        *(
            (f"dosa £12{remark} lassi £3", [(1, "dosa", 1200, "no onions"), (1, "lassi", 300, "")])
            for remark in (", no onions,", " (no onions) and", " no onions,")
        ),
        *(
            (f"dosa £12{joined} extra cheese £1", [(1, "dosa", 1200, ""), (1, "extra cheese", 100, "")])
            for joined in ("", ",", " +")
        ),
        ("rogan josh, extra hot £18.50", [(1, "Lamb Rogan Josh", 1850, "extra hot")]),
        *(
            (f"dosa{joined} garlic naan", [(1, "dosa", None, ""), (2, "Garlic Naan", 350, "")])
            for joined in (",2", " & 2", " plus two", " and 2x")
        ),
        *((f"ranch {price}", [(1, "ranch", 50, "")]) for price in (".50", "£.50", "- £0.50")),
        *(
            (f"rogan josh, {remark}", [(1, "Lamb Rogan Josh", 1800, remark)])
            for remark in ("hold the peanuts", "spicy", "sub tofu", "sauce on the side", "one with no onions")
        ),
        ("dosa, spicy noodles", [(1, "dosa", None, ""), (1, "spicy noodles", None, "")]),
        ("2 spring rolls", [(2, "Spring rolls", 450, "")]),
        ("thali (garlic naan)", [(1, "thali", None, "garlic naan")]),
        ("garlic naan (2)", [(1, "garlic naan (2)", None, "")]),
    ],
)
def test_a_line_is_read_as_it_was_meant(text, meant):
    lines = OrderReader(MENU, "GB").read(text)
    assert [(one.quantity, one.name, one.price and one.price.amount, one.remark) for one in lines] == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lamb rogan josh, garlic naan £21.50", "for all of it"),
        ("rogan josh extra lamb £2", "for all of it"),
        *(
            (text, "each dish or extra its own line")
            for text in (
                *("£12 dosa and lassi £3", "dosa £12 (+£2 cheese)", "dosa (extra cheese £2)", "2 beers £5 a pint"),
                *("dosa x2 lassi x3", "rogan josh, with garlic naan", "rogan josh no rice and garlic naan"),
                *("rogan josh, with 2 spring rolls", "rogan josh no nuts w/ diet coke", "dosa no egg & rogan josh"),
            )
        ),
        *((text, "discount") for text in ("coupon £1", "offer -£5", "-5.00 deal", "korma £9, £2 off", "10% off")),
        ("6 spring rolls", "one dish, or"),
        ("same as Ben", "Name each dish"),
        ("garlic naan, 2 beers £12 total", "for all of it"),
        ("3 for £10", "no dish"),
        ("a couple of beers £5 each", "How many"),
        ("garlic naan 4", "one dish, or"),
        *(
            (text, "for one or for all")
            for text in ("3 beers £15", "2 roti (£7)", "beer x3 15.00", "2 garlic naan £5", "6x taco 3 for £10")
        ),
        *(
            (text, "one dish, or")
            for text in ("3 egg omelette", "4 cheese pizzas", "3 bean salad", "6 wings", "14 chow mein", "beer 3 @ £5")
        ),
    ],
)
def test_a_line_that_could_make_the_bill_wrong_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        OrderReader(MENU, "GB").read(text)


@pytest.mark.parametrize(
    ("text", "listed", "is_meant"),
    [
        ("korma", "Chicken korma", True),
        ("tikka masala", "Chicken tikka masala*", True),
        ("chana masala", "Chana masala (vegan, mild)", True),
        ("caesar salad", "Classic Caesar salad", True),
        ("tom yum", "Tom yum soup", True),
        ("general tso", "General Tso's Chicken", True),
        ("pad see ew", "Pad See Ew Noodles", True),
        ("chicken alfredo", "Chicken Alfredo Linguine", True),
        ("chips and queso", "Chips & Queso Sauce", True),
        ("chicken alfredo", "Chicken Alfredo Pizza", False),
        ("katsu curry", "Katsu curry sauce", False),
        ("chicken tikka", "Chicken tikka masala", False),
        ("chicken pakora", "Chicken pakora wrap", False),
        ("pakora", "Pakora wrap", False),
        ("chicken rice", "Chicken fried rice", False),
        ("sweet potato", "Sweet potato fries", False),
        ("pilau rice", "Dal with pilau rice", False),
        ("mac and cheese", "Kids mac and cheese", False),
        ("cheese burger", "Vegan cheese burger", False),
        ("beer", "Ginger beer", False),
        ("naan", "Peshwari naan", False),
    ],
)
def test_part_of_a_name_is_priced_only_if_it_is_the_same_dish(text, listed, is_meant):
    item = OrderLine(listed, price=Money(900, "GBP"))
    assert OrderReader([item], "GB").read(text) == [item if is_meant else OrderLine(text)]


def test_a_dish_that_comes_with_several_fillings_is_not_guessed():
    menu = [OrderLine(name, price=Money(900, "GBP")) for name in ("Chicken korma", "Lamb korma")]
    assert OrderReader(menu, "GB").read("korma") == [OrderLine("korma")]
