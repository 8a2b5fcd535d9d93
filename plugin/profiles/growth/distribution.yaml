name: growth
version: 0.2.0
description: Scores and segments leads, and drafts outreach.
author: Andon
hermes_requires: ">=0.19.0"
