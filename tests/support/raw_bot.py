"""A registered bot, played line by line over a plain AMQP library."""

import json

import pika

from seabattle_protocol import names
from tests.support.waiting import until


class RawBot:
    def __init__(self, name, url):
        self.name, self.url, self.heard = name, url, []
        self.login = (name, pika.URLParameters(url).credentials.password)
        self.connection = pika.BlockingConnection(pika.URLParameters(url))
        self.channel = self.connection.channel()
        self.channel.confirm_delivery()
        self.channel.basic_consume(names.inbox(name), self._take, auto_ack=True)

    def _take(self, channel, method, properties, body):
        self.heard += [json.loads(line) | {"route": properties.reply_to} for line in body.splitlines()]

    def send(self, line, key="lobby", **properties):
        given = pika.BasicProperties(**{"user_id": names.broker_user(self.name)} | properties)
        self.channel.basic_publish(
            names.EXCHANGE, key, line if isinstance(line, bytes) else json.dumps(line), given
        )

    def hears(self, **wanted):
        def found():
            self.connection.process_data_events(0)
            return next((line for line in reversed(self.heard) if wanted.items() <= line.items()), None)

        return until(found)

    def answer(self, prompt, **fields):
        self.send(
            {"type": prompt["want"], "game": prompt["game"], "turn": prompt["turn"]} | fields, prompt["route"]
        )
