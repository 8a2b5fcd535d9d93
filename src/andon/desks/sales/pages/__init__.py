"""The sales desk in the control room."""
