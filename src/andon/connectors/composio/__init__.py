"""Gmail, Slack, HubSpot and Google Sheets, through Composio."""
