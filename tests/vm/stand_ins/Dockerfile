# Debian's servers, set up as the official images are in all that docker-compose.yml relies on.
FROM servers AS postgres
ENV PATH=/usr/lib/postgresql/17/bin:/usr/sbin:/usr/bin PGDATA=/var/lib/postgresql/18/docker
RUN rm -r /etc/postgresql/* /var/lib/postgresql/*
COPY postgres.sh /
ENTRYPOINT ["/bin/sh", "/postgres.sh"]
STOPSIGNAL SIGINT

FROM servers AS rabbitmq
ENV PATH=/usr/lib/rabbitmq/bin:/usr/sbin:/usr/bin HOME=/var/lib/rabbitmq LANG=C.UTF-8 RABBITMQ_LOGS=-
RUN echo '[rabbitmq_management].' > /etc/rabbitmq/enabled_plugins
CMD ["rabbitmq-server"]
