"""Opens the connector for a machine feed. Each imports its own library, and only when it is used."""

from andon.desks.fleet.feeds.declared import DEMO, Feed
from andon.desks.fleet.feeds.reader import Reader
from andon.ledger.context import Context
from andon.ledger.records import SAMPLE


def open_feed(context: Context, feed: Feed) -> Reader:
    if feed.type == "mqtt":
        from andon.connectors.mqtt import MqttFeed

        return MqttFeed(feed, context.clock)
    if feed.type == "mtconnect":
        from andon.connectors.mtconnect import MtconnectFeed

        return MtconnectFeed(feed)
    from andon.connectors.fleet_feed import FleetFeed

    if feed.name == DEMO:
        from andon.simulators.company.fleet import transport

        return FleetFeed(feed, context.clock, transport(context), SAMPLE)
    return FleetFeed(feed, context.clock)
