name: sales-ops
version: 0.2.0
description: Follows up inbound leads and reviews what the bot told customers.
author: Andon
hermes_requires: ">=0.19.0"
