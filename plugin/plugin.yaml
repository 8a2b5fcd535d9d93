name: andon
version: 0.1.0
description: Finds the orders that will be late and prepares ways to save them. Only a person approves.
kind: standalone
requires_hermes: ">=0.19.0"
# Hermes installs nothing for this folder. See after-install.md.
python_runtime: external
provides_hooks:
  - pre_gateway_dispatch
provides_tools:
  - ops_check_plant
  - ops_what_if
  - ops_open_case
  - ops_seed_demo
  - ops_list_cases
  - ops_case
  - ops_investigate
  - ops_plan
  - ops_select_plan
  - ops_execute
  - ops_reconcile
  - ops_advance_demo
  - ops_evaluate
  - ops_activate_correction
  - hbo_search_leads
  - hbo_get_lead
  - hbo_get_conversation
  - hbo_run_workflow
  - hbo_detect_signals
  - hbo_generate_briefing
  - hbo_propose_action
  - agency_agents_search
  - agency_agents_inspect
  - agency_agents_load
  - agency_agents_delegate
  - hbo_list_actions
  - hbo_get_action
  - hbo_approve_action
  - hbo_reject_action
  - hbo_execute_action
  - hbo_list_audit_events
