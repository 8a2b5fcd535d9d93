"""The six stages, in their order, by the names that agents call them."""

SKILLS = {
    "measure": "measure_operational_performance",
    "explain": "explain_performance_loss",
    "predict": "predict_operational_risk",
    "evaluate": "evaluate_operational_alternatives",
    "recommend": "recommend_operational_action",
    "replan": "replan_and_dispatch_operations",
}
ASK = "optimize_ask"
