task: sumtrace_longdoc
custom_dataset: !function sumtrace.integrations.harness._longdoc
test_split: test
output_type: generate_until
doc_to_text: input
doc_to_target: target
process_results: !function sumtrace.integrations.harness._process
generation_kwargs:
  until: []
  do_sample: false
  max_gen_toks: 210
  num_beams: 4
metric_list:
  - {metric: rouge1, aggregation: !function sumtrace.integrations.harness._rouge1, higher_is_better: true}
  - {metric: rouge2, aggregation: !function sumtrace.integrations.harness._rouge2, higher_is_better: true}
  - {metric: rouge3, aggregation: !function sumtrace.integrations.harness._rouge3, higher_is_better: true}
  - {metric: rougeL, aggregation: !function sumtrace.integrations.harness._rouge_l, higher_is_better: true}
  - {metric: rougeLsum, aggregation: !function sumtrace.integrations.harness._rouge_lsum, higher_is_better: true}
metadata:
  version: 1
