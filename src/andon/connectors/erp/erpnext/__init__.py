"""ERPNext, over Frappe's REST API."""
