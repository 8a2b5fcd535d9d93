"""Listens to an MQTT broker. The broker keeps our session, and a message is acknowledged only once it is stored."""

import math
import os
import secrets
from collections.abc import Callable
from copy import deepcopy
from datetime import datetime
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from andon.base.loopback import is_loopback
from andon.connectors.feed_http import trusted
from andon.desks.fleet.feeds import payloads
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.feeds.reader import Batch, Json, SourceError
from andon.desks.fleet.feeds.recording import FeedRecorder
from andon.desks.fleet.logs.layout import Layout

_ANSWER_SECONDS = 5
_KEEPALIVE_SECONDS = 15
_SESSION_SECONDS = 7 * 86_400
_BATCH_SECONDS = 2
_LULL_SECONDS = 0.2
_BATCH_MESSAGES = 20_000
_OLD_WINDOW = 10  # before version 5, a broker may wait for acknowledgements after so few messages


class MqttFeed:
    def __init__(self, feed: Feed, clock: Callable[[], datetime]) -> None:
        self._feed, self._clock = feed, clock
        self._client: paho.Client | None = None
        self._answers: dict[str, Any] = {}
        self._messages: list[tuple[float, paho.MQTTMessage]] = []

    def read(self, cursor: Json, tables: Layout) -> Batch:
        reached = deepcopy(dict(cursor))
        recorder = FeedRecorder(self._feed, tables, reached)
        if "client" not in reached:
            # Stored before it is used, so that no session is left on the broker under a name that is forgotten.
            reached["client"] = f"andon-{secrets.token_hex(8)}"
            return Batch({}, reached, self._clock().timestamp(), more=True)
        if just_connected := self._client is None:
            if not self._connect(reached["client"], keep_session=True):
                recorder.lose_track()
            self._subscribe()
        more = self._collect(until_lull=just_connected)
        for arrived, message in self._messages:
            self._record(recorder, arrived, message, tables)
        reached["time"] = max([self._clock().timestamp(), *(arrived for arrived, _ in self._messages[-1:])])
        return Batch(recorder.events(), reached, reached["time"], more, recorder.skipped)

    def acknowledge(self) -> None:
        messages, self._messages = self._messages, []
        if self._client:
            for _, message in messages:
                self._client.ack(message.mid, message.qos)

    def check(self) -> str:
        self._connect(f"andon-check-{secrets.token_hex(4)}", keep_session=False)
        self._subscribe()
        return "The broker accepts the connection and its topics."

    def close(self) -> None:
        client, self._client, self._messages = self._client, None, []
        if client:
            client.disconnect()

    def _record(self, recorder: FeedRecorder, arrived: float, message: paho.MQTTMessage, tables: Layout) -> None:
        topic, retained = message.topic, message.retain
        # An empty message only clears a retained one.
        for mapping in self._feed.topics if message.payload else ():
            if paho.topic_matches_sub(payloads.filter_of(mapping), topic):
                try:
                    payloads.record(
                        recorder,
                        mapping,
                        topic,
                        bytes(message.payload),
                        arrived=arrived,
                        retained=retained,
                        zone=tables.zone,
                    )
                except ValueError as error:
                    recorder.skip(f"{topic[:200]}: {error}")

    def _connect(self, name: str, *, keep_session: bool) -> bool:
        """Whether the broker still had the session."""
        address, newer = urlsplit(self._feed.url), self._feed.protocol == "5"
        client = self._client = paho.Client(
            CallbackAPIVersion.VERSION2,
            name,
            clean_session=None if newer else not keep_session,
            protocol=paho.MQTTv5 if newer else paho.MQTTv311,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        self._secure(client, encrypted=address.scheme == "mqtts")
        self._answers = {}
        client.on_connect = lambda _client, _data, flags, code, _more: self._answers.update(connect=(flags, code))
        client.on_subscribe = lambda _client, _data, _id, codes, _more: self._answers.update(subscribe=codes)
        client.on_message = lambda _client, _data, message: self._receive(message)
        options: dict[str, Any] = (
            {"clean_start": not keep_session, "properties": _lasting(keep_session)} if newer else {}
        )
        port = address.port or (8883 if address.scheme == "mqtts" else 1883)
        try:
            client.connect(address.hostname or "", port, _KEEPALIVE_SECONDS, **options)
        except (OSError, ValueError) as error:
            raise self._failure(f"cannot be reached ({error}). Check that it runs, and its address.") from None
        flags, code = self._await("connect")
        if code.is_failure:
            advice = f'Check username and {self._feed.password_variable}; an old broker needs protocol = "3.1.1".'
            raise self._failure(f"refused the connection: {code}. {advice}")
        return bool(flags.session_present)

    def _secure(self, client: paho.Client, *, encrypted: bool) -> None:
        feed, password = self._feed, os.environ.get(self._feed.password_variable)
        if encrypted:
            client.tls_set_context(trusted(feed))
        elif password and not (feed.allow_plain_password or is_loopback(urlsplit(feed.url).hostname)):
            advice = "Use mqtts://, or on a network that you trust set allow_plain_password = true."
            raise self._failure(f"would be sent its password unencrypted. {advice}")
        if feed.username:
            client.username_pw_set(feed.username, password)

    def _subscribe(self) -> None:
        filters = list(dict.fromkeys(map(payloads.filter_of, self._feed.topics)))
        assert self._client
        self._client.subscribe([(each, 1) for each in filters])
        for each, code in zip(filters, self._await("subscribe"), strict=False):
            if code.is_failure:
                raise self._failure(f"refused the topic {each}: {code}.")

    def _await(self, answer: str) -> Any:
        deadline = monotonic() + _ANSWER_SECONDS
        while answer not in self._answers:
            if monotonic() > deadline:
                raise self._failure("does not answer as an MQTT broker does.")
            if not self._turn() and answer not in self._answers:
                raise self._failure("closed the connection. Check the port, and whether it needs mqtts://.")
        return self._answers[answer]

    def _collect(self, *, until_lull: bool) -> bool:
        """Whether the broker is likely to have more waiting."""
        started = heard = monotonic()
        most = _BATCH_MESSAGES if self._feed.protocol == "5" else _OLD_WINDOW
        while monotonic() - started < _BATCH_SECONDS:
            count = len(self._messages)
            if count >= most:
                return True
            if not self._turn():
                raise self._failure("closed the connection.")
            if len(self._messages) > count:
                heard = monotonic()
            elif until_lull and monotonic() - heard >= _LULL_SECONDS:
                break
        return False

    def _turn(self) -> bool:
        try:
            return self._client is not None and self._client.loop(_LULL_SECONDS / 2) == paho.MQTT_ERR_SUCCESS
        except (OSError, ValueError, LookupError):
            return False

    def _receive(self, message: paho.MQTTMessage) -> None:
        # Two messages never share a time, or the second would replace the first.
        last = self._messages[-1][0] if self._messages else 0
        self._messages.append((max(self._clock().timestamp(), math.nextafter(last, math.inf)), message))

    def _failure(self, problem: str) -> SourceError:
        self.close()
        return SourceError(self._feed, problem)


def _lasting(keep_session: bool) -> Any:
    properties: Any = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    properties.SessionExpiryInterval = _SESSION_SECONDS if keep_session else 0
    properties.ReceiveMaximum = _BATCH_MESSAGES
    return properties
