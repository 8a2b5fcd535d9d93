"""What a recovery option is called, in place of its id."""

from collections.abc import Mapping

from andon.base.languages import Words, _
from andon.desks.supply.recovery.options import SURE, SURE_OVER_LIMIT, WAIT
from andon.desks.supply.reports import OptionReport

_BY_ID = {
    WAIT: _("Wait for the deliveries"),
    "best": _("The best mix within the limit"),
    SURE: _("Allow for late suppliers"),
    SURE_OVER_LIMIT: _("Allow for late suppliers, over the limit"),
    "resequence": _("Change the order of work"),
    "save-all": _("Save all that can be saved"),
    "half-spend": _("Spend less"),
    "low-spend": _("Spend little"),
    "unapproved-suppliers": _("Use suppliers that are not approved"),
}


def option_name(option: OptionReport, supplier_names: Mapping[str, str]) -> Words:
    offers, pulled = option.rush_purchases, {each.po for each in option.pull_ins}
    if option.id == WAIT and not option.orders_late:
        return _("Buy on usual offers")
    if option.id in _BY_ID:
        return _BY_ID[option.id]
    if len(offers) == 1 and not pulled:
        return _("Rush order from {supplier}", supplier=supplier_names.get(offers[0].supplier, offers[0].supplier))
    if len(pulled) == 1 and not offers:
        return _("Pull in {po}", po=pulled.pop())
    return option.id
