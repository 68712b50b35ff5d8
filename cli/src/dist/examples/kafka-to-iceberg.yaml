# yaml-language-server: $schema=../pipeline.schema.json
# JSON from Kafka into an Iceberg table in the folder "warehouse", beside this file.
name: clicks
source:
  kafka:
    servers: ${KAFKA_SERVERS:-localhost:9092}
    topic: clicks
    format:
      json:
        columns: user_id long, ts timestamptz, url string
transforms:
  - filter: user_id > 0
sink:
  iceberg:
    catalog:
      local: warehouse
    table: db.clicks
    partitioned-by: day(ts)
commit-every: 5s
