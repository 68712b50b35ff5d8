# Redpanda, Apache Polaris and MinIO for the examples; see docs/examples.md.
# The passwords are no secret, so the ports are open to this machine only.
name: tidewater-examples

services:
  redpanda:
    image: docker.redpanda.com/redpandadata/redpanda:v26.1.14
    command:
      - redpanda
      - start
      - --mode=dev-container
      - --smp=1
      - --kafka-addr=internal://0.0.0.0:9092,external://0.0.0.0:19092
      - --advertise-kafka-addr=internal://redpanda:9092,external://127.0.0.1:19092
    ports:
      - 127.0.0.1:19092:19092
    healthcheck:
      test: [CMD, rpk, cluster, health, --exit-when-healthy]
      interval: 2s
      retries: 30

  minio:
    image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: &s3-user tidewater
      MINIO_ROOT_PASSWORD: &s3-password tidewater-storage
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:9000:9000
    healthcheck:
      test: [CMD, curl, -f, "http://127.0.0.1:9000/minio/health/live"]
      interval: 2s
      retries: 30

  polaris:
    image: apache/polaris:1.7.0
    environment:
      # The realm, and the id and secret of its first client.
      POLARIS_BOOTSTRAP_CREDENTIALS: POLARIS,root,tidewater-catalog
      POLARIS_REALM_CONTEXT_REALMS: POLARIS
      QUARKUS_OTEL_SDK_DISABLED: "true"
      # With these it asks MinIO for the temporary keys that it hands to clients.
      AWS_ACCESS_KEY_ID: *s3-user
      AWS_SECRET_ACCESS_KEY: *s3-password
      AWS_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: "true"
    ports:
      - 127.0.0.1:8181:8181
    healthcheck:
      test: [CMD, curl, -f, "http://127.0.0.1:8182/q/health"]
      interval: 2s
      retries: 60

  # Creates the bucket and the catalog, and ends.
  setup:
    image: alpine/curl:8.20.0
    entrypoint: [sh, /setup.sh]
    environment:
      S3_USER: *s3-user
      S3_PASSWORD: *s3-password
      POLARIS_CREDENTIAL: root:tidewater-catalog
    volumes:
      - ./setup.sh:/setup.sh:ro,z
    depends_on:
      redpanda:
        condition: service_healthy
      minio:
        condition: service_healthy
      polaris:
        condition: service_healthy
