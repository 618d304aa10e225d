site_name: beamgauge
site_dir: .cache/site
use_directory_urls: false  # So that the manual opens from a disk too.
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
exclude_docs: "*.py"

theme: {name: readthedocs, highlightjs: false}  # It would be fetched from the internet.

markdown_extensions: [pymdownx.superfences, {toc: {permalink: true}}]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.cache/manual]
          options:
            extensions: [docs/reference/extensions.py]
            filters: ["!^_", "!^expand$"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - index.md
  - tutorial.md
  - recipes.md
  - Checking data:
      - daily-gate.md
      - learnt-limits.md
      - checks.md
      - schemas.md
      - constraints.md
      - drift.md
      - audit.md
  - Data and results:
      - inputs.md
      - types.md
      - statistics.md
      - report.md
      - results.md
  - Running:
      - command-line.md
      - beam.md
      - running.md
      - buckets.md
      - monitor.md
      - sizing.md
      - tested.md
      - performance.md
      - limits.md
  - Training:
      - tensors.md
      - dataspec.md
  - Coming from TFDV:
      - from-tfdv.md
      - verdicts.md
  - Python reference:
      - Overview: reference/index.md
      - reference/validating.md
      - reference/profiling.md
      - reference/transforms.md
      - reference/training.md
      - reference/tfdv.md
  - architecture.md
