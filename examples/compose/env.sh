# Source this file to point the examples at the servers of compose.yaml.
export KAFKA_BROKERS=127.0.0.1:19092
export POLARIS_URI=http://127.0.0.1:8181/api/catalog
export POLARIS_CATALOG=lake
export POLARIS_CLIENT_ID=root
export POLARIS_CLIENT_SECRET=tidewater-catalog
