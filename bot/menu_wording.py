"""Phrases about restaurants' own menus and their prices, which Discord and the terminal share."""

from core.menus.published import MenuSource, PriceRange, Provider

_SIGNS = {"EUR": "€", "E": "€", "EURO": "€", "EUROS": "€", "GBP": "£", "USD": "$"}
_PROVIDERS = {Provider.WEBSITE: "from its website", Provider.OPERATOR: "imported", Provider.MEMBER: "from a member"}


def price(amount: float | None, currency: str) -> str:
    """Write an amount as "€14", "$9.50" or "120 kr", or return nothing if there is no amount."""
    return _in_currency(f"{amount:,.2f}".removesuffix(".00"), currency) if amount else ""


def mains(prices: PriceRange | None) -> str:
    """Write the main courses' price range, such as "mains €14-19"."""
    if prices is None:
        return ""
    ends = dict.fromkeys(f"{int(amount + 0.5):,}" for amount in (prices.low, prices.high))
    return f"mains {_in_currency('-'.join(ends), prices.currency)}"


def cost_a_head(amount: float | None, currency: str, alone: bool = False) -> str:
    """Say what an order costs each diner, and that this counts one main course each."""
    assuming = "with one main" if alone else "a head, with a main each"
    return f"about {price(int(amount + 0.5), currency)} {assuming}" if amount else ""


def provenance(source: MenuSource) -> str:
    return f"{_PROVIDERS[source.provider]}, read {source.read.day} {source.read:%b %Y}"


def _in_currency(number: str, currency: str) -> str:
    sign = _SIGNS.get(currency.upper(), currency)
    return f"{number} {sign}" if sign[-1:].isalpha() or sign.endswith(".") else sign + number
