# yaml-language-server: $schema=../pipeline.schema.json
# Mirrors every captured table of a database, and sets bad events aside.
name: shop
source:
  kafka:
    servers: ${KAFKA_SERVERS:-localhost:9092}
    topic-pattern: pg\.public\..*
    format: debezium
sink:
  routes:
    catalog: &lake
      local: warehouse
    by-topic-pattern: pg\.public\.(\w+)
    tables: shop.{1}
    each-table:
      upsert: []
dead-letters:
  to:
    iceberg:
      catalog: *lake
      table: ops.dead_letters
