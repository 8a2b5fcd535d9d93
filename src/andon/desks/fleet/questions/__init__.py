"""Questions about the fleet, answered from computed figures."""
