"""Tryton, ERPNext and Odoo, over their HTTP APIs."""
