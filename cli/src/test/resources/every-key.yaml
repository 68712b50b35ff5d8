# Pipelines that together use every key. A document without a source or a sink is given one.
source:
  kafka:
    servers: [a:9092, b:9092]
    properties:
      client.id: mine
    topic: [clicks, taps]
    format:
      json:
        columns: id long, ts timestamptz, day date, raw string, x double
        as-text: raw
        exact: x
        omit-null: x
        epoch:
          ts: millis
        pattern:
          day: dd/MM/yyyy
        max-message-size: 1MiB
    key:
      column: k
      binary: true
    key-format: text
    ignore-tombstones: true
    metadata: [partition, offset]
    start:
      time: 2026-03-01T09:00:00Z
    end: latest
    mirror-offsets-to: dashboards
    skip-lost-offsets: true
transforms:
  - filter: id > 0
  - select: [id, ts]
  - rename: {id: key}
  - cast: {key: string}
  - with-column: {one: "1"}
  - drop: one
  - explode: tags
  - explode-outer: tags
  - mask: {key: 0123456789abcdef0123456789abcdef}
  - lookup:
      in: {iceberg: {catalog: {local: lake}, table: db.countries}}
      transforms: [select: code]
      on: {country: code}
      inner: true
      prefix: country_
      max-size: 1MiB
sink:
  iceberg:
    catalog:
      polaris:
        uri: http://127.0.0.1:1/api/catalog
        warehouse: lake
        client-id: me
        client-secret: hunter2
        properties: {scope: mine}
        without-vended-credentials: true
    table: db.clicks
    partitioned-by: [day(ts), "bucket(4, id)"]
    properties: {owner: me}
    branch: audit
    maintained: false
    on-lost-position: start-over
    upsert: id
    ordered-by: ts
    soft-deletes: gone
    allow-incomplete-rows: true
    evolving: true
commit-every: 1m30s
retry-for: 2h
dead-letters:
  to: {kafka: {servers: a:9092, topic: dead}}
  without-payload: true
  stop-above-share: 0.5
  stop-above-count: 7
skip:
  clicks-3: [5, 6]
---
source:
  kafka:
    servers: a:9092
    topic-pattern: pg\..*
    format:
      debezium:
        columns: id long, at timestamptz
        epoch: {at: micros}
        decimals: string
        source-columns: lsn long
        unavailable-value: gone
    key:
      format:
        text:
          column: k
    metadata:
      topic: t
      partition: p
      offset: o
      timestamp: s
      headers: h
    start: {group: connect-pg}
    end: {offsets: {pg.a-0: 5}}
sink:
  routes:
    catalog:
      rest:
        uri: http://127.0.0.1:1
        name: lake
    tables: db.{1}
    by-topic-pattern: pg\.(.*)
    each-table:
      upsert: []
      partitioned-by: id
    anchor: db.anchor
    at-most: 5
---
source:
  kafka:
    servers: a:9092
    topic: events
    format:
      json:
        types: zip string
        as-map: labels
        as-text: payload
        max-columns: 50
sink:
  routes:
    catalog: {other: {name: lake, properties: {type: hadoop, warehouse: /lake}}}
    tables: db.{value}
    by-field: type
---
source: {kafka: {servers: a:9092, topic: events, format: json, start: earliest}}
sink: {routes: {catalog: {local: lake}, tables: "db.{value}", by-expression: upper(type)}}
---
source:
  iceberg:
    catalog: {local: lake}
    table: db.a
    branch: audit
    stream: true
    skip-deletes-and-overwrites: true
sink:
  kafka:
    servers: a:9092
    topic: out
    format:
      avro:
        schema: '"string"'
        registry:
          url: https://127.0.0.1:1
          basic-auth: {user: me, password: {env: PASSWORD}}
          headers: {cluster: one}
          trust-store: {file: trust.p12, password: {file: password.txt}}
          key-store: {file: key.p12, password: hunter2}
          timeout: 5s
          subject: "{record}"
          without-registering: true
          id-in-header: true
    key-from: id
    headers-from: h
    timestamp-from: ts
    partition-from: p
    rows-only: true
---
source:
  iceberg:
    catalog: {local: lake}
    table: db.a
    changes: true
    stream-after: 5
sink:
  kafka:
    servers: a:9092
    topic: out
    format:
      protobuf:
        schema: 'syntax = "proto3"; import "b.proto"; message A { B b = 1; }'
        imports: {b.proto: 'syntax = "proto3"; message B { int64 id = 1; }'}
        message: A
        nanoseconds: true
        nulls-as-defaults: true
        registry:
          url: https://127.0.0.1:1
          bearer-token: hunter2
          trust-certificates: ca.pem
          using-latest-version: true
    key-format: {csv: {columns: id long}}
    upsert: id
---
source:
  dead-letters:
    from:
      iceberg:
        catalog: {local: lake}
        table: db.dead
        stream-from-now: true
    pipeline: clicks
    format:
      json-schema:
        schema: '{"type": "object", "properties": {"a": {"$ref": "a.json"}}}'
        references: {a.json: '{"type": "number"}'}
        nanoseconds: true
        numbers-as-text: true
sink:
  iceberg:
    catalog: {local: lake}
    table: db.b
    replace-partitions: true
---
source: {kafka: {servers: a:9092, topic: a, format: {protobuf: {descriptor-set: a.desc, message: A}}}}
---
source:
  iceberg:
    catalog: {local: lake}
    table: db.a
    snapshot: 5
transforms:
  - limit: 5
sink:
  files:
    path: s3://bucket/out
    properties: {s3.endpoint: "http://127.0.0.1:1"}
    format:
      csv-without-header:
        separator: "\t"
    overwrite: true
    allow-empty: true
    compression: zstd
    target-file-size: 1GiB
---
source:
  iceberg:
    catalog: {local: lake}
    table: db.a
    as-of: 2026-03-01 09:00:00+01:00
sink:
  singlestore:
    url: jdbc:singlestore://127.0.0.1:1/
    user: me
    password: hunter2
    properties: {sslMode: trust}
    compression: gzip
    table: shop.orders
    primary-key: id
    shard-key: id
    sort-key: ts
    in-one-commit: true
---
source:
  iceberg:
    catalog: {local: lake}
    table: db.a
    tag: v1
sink:
  singlestore:
    url: jdbc:singlestore://127.0.0.1:1/
    table: shop.orders
    rowstore: true
    overwrite-where: region = 'eu'
    allow-empty: true
---
source:
  singlestore:
    url: jdbc:singlestore://127.0.0.1:1/
    table: shop.orders
    incremental-by: placed
    settle-time: 10s
    stream: true
sink: {files: {path: out, format: {parquet: {columns: id long}}}}
---
source:
  singlestore:
    url: jdbc:singlestore://127.0.0.1:1/
    query: SELECT id FROM shop.orders
    split-by: {column: id, splits: 4}
---
source:
  files:
    path: in/*.csv
    format:
      csv:
        types: born date
        separator: ;
        skip-lines: 2
        decimal-comma: true
        pattern: {born: dd.MM.yyyy}
    charset: windows-1252
    excluding: ["*.tmp", "*.bak"]
    trust-file-times: true
    watch: true
---
source:
  files:
    path: in
    format: json
    watch-after: 0s
---
transforms:
  - map-text:
      from: Shout.java
      class: Shout
      sha256: "516caaa9fb4e256c3dd68f6cbe046628272fa0f4d21e1d74b47a42cfcbd2164e"
      column: key
