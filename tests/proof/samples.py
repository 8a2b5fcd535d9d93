"""Good input of the kinds that `examples/` has no file for."""

SETTINGS = b"""lease_seconds = 30
[web]
public_url = "https://andon.example.com:8443"
[notices]
mail = ["planning@example.com"]
[sales]
bridge = "hybrid"
timezone = "Europe/Berlin"
date_order = "dmy"
follow_up_hours = 48
[mail]
smtp_url = "smtp://ann@example.com@smtp.example.com:587"
imap_url = "imaps://ann@example.com@imap.example.com"
sender = "Ann Lee <ann@example.com>"
[model]
base_url = "https://model.example.com:11434/v1"
name = "small"
[erp]
system = "tryton"
url = "https://erp.example.com"
database = "plant"
user = "andon"
page_size = 500
[order_files]
folder = "orders"
[fleet]
unit_value = 4.50
[fleet.actions.service]
cost = 180
minutes = 20
[feeds.hall]
type = "mqtt"
url = "mqtts://broker.example.com:8883"
states = { 1 = "running", 3 = "down" }
[[feeds.hall.topics]]
topic = "plant/{machine}/status"
fields = { state = "data.mode", reason = "data.alarms.0", counter = "data.parts", time = "ts" }
"""

MQTT = b"""{"machine": "M1", "time": "2026-11-16T07:59:00Z", "state": "down", "reason": "Jam", "good": 4, "scrap": 1,
"counter": 1200, "action": "service", "health": 0.9, "temperature_c": 41.5}"""

SPECIALIST = b"""---
name: Weld Inspector
description: >-
  Judges welds: repair, or scrap?
division: &a quality
tags: {kind: "inspector", of: [steel, frames]}
examples:
  - there is porosity along this seam
---
You inspect welds.
"""

AGENTS = b"""[{"slug": "buyer", "name": "Buyer", "description": "Buys parts.", "division": "supply", "body": "Buy.",
"examples": ["find a supplier"], "source_path": "supply/buyer.md"}]"""

MBOX = b"""From ann@example.com Mon Nov 16 07:00:00 2026
From: =?utf-8?Q?Ann_L=C3=A9e?= <ann@example.com>
To: sales@example.com, "Lee, Bob" <bob@example.com>
Subject: =?iso-8859-1?B?UmU6IFByZWlz?=
Date: Mon, 16 Nov 2026 07:00:00 +0100
Message-ID: <1@example.com>
In-Reply-To: <p-7k3m9qxa-1@example.com>
Content-Type: multipart/alternative; boundary="b"

--b
Content-Type: text/html; charset="utf-8"; name*=utf-8''a.html
Content-Transfer-Encoding: quoted-printable

<p>What is the price of 20 &amp; 50?</p><![endif]><blockquote>On Monday, Bob wrote:</blockquote>=C3=A9
--b--

From MAILER-DAEMON Mon Nov 16 07:05:00 2026
From: mailer-daemon@example.com
To: sales@example.com
Subject: Undeliverable
Date: 16 Nov 2026 07:05:00 GMT
Content-Type: multipart/report; report-type=delivery-status; boundary="r"

--r
Content-Type: text/plain; charset=us-ascii; format=flowed
Content-Transfer-Encoding: base64

Tm90IGRlbGl2ZXJlZC4=
--r
Content-Type: message/delivery-status

Reporting-MTA: dns; example.com

Final-Recipient: rfc822; gone@example.com
Action: failed
Status: 5.1.1
--r
Content-Type: message/rfc822

Message-ID: <p-7k3m9qxa-2@example.com>

Hello
--r--
"""

NOTICE = b"""Subject: Delay of PO-1042 and 4500012345

Dear Ann, PO-1042 (20 x CTRL-01) will now arrive on 12 November 2026 instead of 06.11.2026.
PO-1043 slips by 2 weeks, to week 48. We ship 4500012345 on Friday, 11/20/26, or by the end of the month.
PO-2000; MTR-750; 2026-11-09; 2026-11-30
"""

RECEIPTS = b"po,supplier,item,quantity,ordered,promised,received\n" + b"".join(
    b"P%d,S%d,A,5,%d-03-01,%d-03-10,%d-03-%02d\n" % (n, n % 2, *[2020 + n // 6] * 3, 8 + n % 7) for n in range(36)
)
