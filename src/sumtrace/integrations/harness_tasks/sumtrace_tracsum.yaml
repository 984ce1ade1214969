task: sumtrace_tracsum
custom_dataset: !function sumtrace.integrations.harness._tracsum
test_split: test
output_type: generate_until
doc_to_text: input
doc_to_target: target
process_results: !function sumtrace.integrations.harness._process
generation_kwargs:
  until: []
  do_sample: false
  max_gen_toks: 512
metric_list:
  - {metric: claim_recall, aggregation: !function sumtrace.integrations.harness._claim_recall, higher_is_better: true}
  - {metric: claim_precision, aggregation: !function sumtrace.integrations.harness._claim_precision, higher_is_better: true}
  - {metric: claim_f1, aggregation: !function sumtrace.integrations.harness._claim_f1, higher_is_better: true}
  - {metric: citation_recall, aggregation: !function sumtrace.integrations.harness._citation_recall, higher_is_better: true}
  - {metric: citation_precision, aggregation: !function sumtrace.integrations.harness._citation_precision, higher_is_better: true}
  - {metric: citation_f1, aggregation: !function sumtrace.integrations.harness._citation_f1, higher_is_better: true}
metadata:
  version: 1
