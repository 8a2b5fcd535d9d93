"""What each action would gain, simulated on a model fitted from the recorded events. Pure: no database and no clock."""
