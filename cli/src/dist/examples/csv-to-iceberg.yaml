# yaml-language-server: $schema=../pipeline.schema.json
# Needs no server: tidewater run csv-to-iceberg.yaml --once
name: tides
source:
  files:
    path: tides.csv
    format: csv
transforms:
  - with-column:
      range_cm: high_cm - low_cm
sink:
  iceberg:
    catalog:
      local: warehouse
    table: db.tides
    overwrite: true
