# oc process -f openshift.yaml -p IMAGE=... -p KAFKA_BROKERS=... -p KAFKA_IN_TOPIC=... -p KAFKA_OUT_TOPIC=... | oc apply -f -
apiVersion: template.openshift.io/v1
kind: Template
metadata:
  name: kafka-relay
  annotations:
    description: Copies one Kafka topic to another, exactly once, through an optional function.
parameters:
  - name: NAME
    value: kafka-relay
    required: true
  - name: IMAGE
    description: The image that was built from the Containerfile.
    required: true
  - name: KAFKA_BROKERS
    description: The brokers, as host:port with commas between.
    required: true
  - name: KAFKA_IN_TOPIC
    required: true
  - name: KAFKA_OUT_TOPIC
    required: true
  - name: USER_FUNCTION_URI
    description: A jar or a Java source file with a function from String to String.
  - name: USER_FUNCTION_SHA256
    description: The hash that this file must have.
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ${NAME}
    spec:
      # A second pod would take the pipeline over, and the first would then end.
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: ${NAME}
      template:
        metadata:
          labels:
            app: ${NAME}
        spec:
          automountServiceAccountToken: false
          # The last commit is tried for 30 seconds.
          terminationGracePeriodSeconds: 45
          containers:
            - name: relay
              image: ${IMAGE}
              env:
                - name: KAFKA_BROKERS
                  value: ${KAFKA_BROKERS}
                - name: KAFKA_IN_TOPIC
                  value: ${KAFKA_IN_TOPIC}
                - name: KAFKA_OUT_TOPIC
                  value: ${KAFKA_OUT_TOPIC}
                - name: USER_FUNCTION_URI
                  value: ${USER_FUNCTION_URI}
                - name: USER_FUNCTION_SHA256
                  value: ${USER_FUNCTION_SHA256}
              resources:
                requests:
                  cpu: 250m
                  memory: 1Gi
                limits:
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: tmp
                  mountPath: /tmp
          volumes:
            - name: tmp
              emptyDir: {}
