name: ops-lead
version: 0.2.0
description: Gives the daily briefing for all desks, and keeps approvals moving.
author: Andon
hermes_requires: ">=0.19.0"
