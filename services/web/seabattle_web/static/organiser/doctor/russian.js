// Each finding's words and cure in Russian, by its code in the arena's doctor/findings.py, which has the English.
// A `cause` among its values is another program's own words, and stays as it is. So does a `cure` with no `reason`.

const RESTART = "а затем перезапустите исполнитель или `seabattle serve all`";
const SET_CLOCK = "Включите синхронизацию, например командой `sudo timedatectl set-ntp true`";
const MAKE_ROOM = "Освободите место на этом диске. Сколько занимает арена, видно в разделе «Диск».";
const LOCAL_DISK = "Остановите арену, перенесите её папку на диск этой машины и укажите новый путь в SEABATTLE_HOME.";
const UPGRADE = "Обновите его до версии {least} или новее.";

/** @type {Record<string, [string, string]>} */
export const RUSSIAN = {
  home: ["В папку `{home}` можно писать, на её диске свободно {mb} МБ.", ""],
  home_low: ["На диске с папкой `{home}` свободно всего {mb} МБ.", MAKE_ROOM],
  home_full: ["Диск с папкой `{home}` заполнен.", MAKE_ROOM],
  home_unwritable: [
    "В папку `{home}` нельзя писать: {cause}.",
    "Разрешите запись пользователю арены или укажите другую папку в SEABATTLE_HOME.",
  ],
  home_silent: [
    "Диск с папкой `{home}` не отвечает.",
    "Восстановите доступ к нему или укажите в SEABATTLE_HOME папку на диске этой машины.",
  ],
  home_on_network: [
    "Папка `{home}` лежит в сетевой файловой системе ({kind}). Блокировки и база данных там ненадёжны.",
    LOCAL_DISK,
  ],
  home_no_locks: ["База данных не может работать в папке `{home}`: {cause}.", LOCAL_DISK],
  noexec: [
    "Боты на C, C++ и Rust не могут играть: файловая система с папкой `{folder}` смонтирована с noexec.",
    "Укажите в SEABATTLE_HOME папку в другой файловой системе или смонтируйте эту с параметром exec.",
  ],
  sqlite: ["Встроенная база данных отвечает, версия SQLite: {version}.", ""],
  sqlite_new: ["Базы данных пока нет. Арена создаст её при запуске.", ""],
  sqlite_unusable: [
    "Встроенная база данных не работает: {cause}.",
    "Разрешите пользователю арены читать и изменять этот файл. Если он повреждён, выполните `seabattle db restore`.",
  ],
  postgres: ["Postgres {version} отвечает.", ""],
  postgres_unusable: ["База данных не работает: {cause}.", "Запустите Postgres или исправьте SEABATTLE_DATABASE_URL."],
  postgres_old: ["Postgres {version} старее всех версий, которые поддерживает этот выпуск.", UPGRADE],
  postgres_read_only: [
    "Postgres не принимает записи: это резервный сервер или включён режим только для чтения.",
    "Укажите в SEABATTLE_DATABASE_URL основной сервер и выключите default_transaction_read_only.",
  ],
  postgres_unsynced: [
    "В Postgres выключен {setting}, поэтому при отключении питания могут пропасть сделанные ходы.",
    "Задайте {setting} = on в настройках Postgres и примените их.",
  ],
  postgres_low: ["На диске базы данных свободно всего {mb} МБ.", MAKE_ROOM],
  postgres_full: ["Диск базы данных заполнен.", MAKE_ROOM],
  schema: ["Схема базы данных соответствует этому выпуску.", ""],
  schema_due: [
    "У базы данных схема {found}. Она обновится, когда арена снова откроет базу.",
    "Сначала выполните `seabattle db backup FILE`: обновление нельзя отменить.",
  ],
  schema_old: [
    "Схема базы данных не соответствует этому выпуску.",
    "Остановите службы и выполните `seabattle db upgrade`.",
  ],
  schema_newer: ["Базу данных обновил более поздний выпуск.", "Обновите seabattle."],
  wrong_key: [
    "Арена не может ничего подписать: у неё нет её прежнего ключа.",
    "Верните signing.key в папку арены или задайте SEABATTLE_SIGNING_KEY. Сменить ключ намеренно: `seabattle db change-key`.",
  ],
  broker: ["RabbitMQ отвечает и пускает арену.", ""],
  broker_unusable: ["Брокер не работает: {cause}.", "Запустите RabbitMQ или исправьте SEABATTLE_BROKER_URL."],
  broker_old: ["RabbitMQ {version} старее всех версий, которые поддерживает этот выпуск.", UPGRADE],
  broker_alarm: [
    "RabbitMQ не принимает ходы: узлу {node} не хватает памяти или диска.",
    "Освободите их на той машине. Партии продолжатся сами.",
  ],
  management: ["API управления RabbitMQ {version} отвечает.", ""],
  management_unusable: [
    "Нельзя создавать учётные записи: {cause}.",
    "Выполните `rabbitmq-plugins enable rabbitmq_management`, дайте пользователю брокера метку `administrator` " +
      "и укажите адрес этого API в SEABATTLE_MANAGEMENT_URL.",
  ],
  management_untried: [
    "API управления RabbitMQ не проверялся: у веб-службы нет прав администратора.",
    "Чтобы проверить его, выполните `seabattle doctor` с настройками службы director.",
  ],
  certificate: ["Сертификат действует до `{until}`.", ""],
  certificate_overdue: [
    "Сертификат действует только до `{until}`.",
    "Запишите в его файлы новый. Арена подхватит его сама.",
  ],
  certificate_unusable: ["С этими файлами сертификата арена не запустится.", "{cure}"],
  clock: ["Часы синхронизированы.", ""],
  clock_unsynchronised: [
    "По данным ядра, часы не синхронизируются, поэтому сроки сдачи могут наступать раньше или позже.",
    `${SET_CLOCK}. Для контейнера это делается на его хосте.`,
  ],
  clock_off_database: ["Часы расходятся с часами Postgres на {seconds} с.", `${SET_CLOCK}, на обеих машинах.`],
  clock_off_arena: ["Часы этой машины расходятся с часами арены на {seconds} с.", `${SET_CLOCK}, на обеих машинах.`],
  clock_behind: [
    "Часы отстают от последнего сохранённого события на {seconds} с. Они неверны сейчас или были неверны тогда.",
    `${SET_CLOCK}, на всех машинах арены.`,
  ],
  arena: ["Арена по адресу {url} отвечает и пускает этот исполнитель.", ""],
  arena_unusable: ["Арена не работает: {cause}.", "Запустите её или исправьте её адрес."],
  not_running: ["Работающая арена не найдена, поэтому боты проверены на этой машине.", ""],
  no_service: [
    "Не запущена служба {service}.",
    "Запустите её командой `seabattle serve {service}`. Если она остановится, причина будет в её журнале.",
  ],
  no_worker: [
    "Не подключён ни один исполнитель, поэтому сданные боты не собираются и не играют.",
    "Запустите его командой `seabattle serve worker`. Если он уже работает, в его журнале сказано, чего он ждёт.",
  ],
  sandbox: ["Песочница создаётся.", ""],
  no_sandbox: ["Сданные боты не могут ни собираться, ни играть.", "{cure}"],
  starter_no_room: ["Заготовке на {language} не хватило места на диске.", MAKE_ROOM],
  no_starter: ["Не играет ни одна заготовка, а значит, и ни один сданный бот.", "Исправьте хотя бы один язык."],
  untried: ["Заготовки ботов ещё не проверялись.", ""],
  starter: ["Заготовка на {language} собрана и сыграла партию: `{toolchain}`.", ""],
  no_toolchain: [
    "Сдать бота на {language} нельзя: для этого языка ничего не установлено.",
    `Чтобы добавить язык, выполните \`sudo apt install {package}\`, ${RESTART}.`,
  ],
  toolchain_unusable: [
    "Сдать бота на {language} нельзя: `{program}` не работает в песочнице.",
    `Поставьте первой в PATH версию, доступную всем пользователям (\`sudo apt install {package}\`), ${RESTART}.`,
  ],
  starter_fails: [
    "Заготовка на {language} не работает, а значит, не заработают и боты участников: {cause}",
    "Если превышен лимит, увеличьте нужную настройку SEABATTLE_SANDBOX_. " +
      `Иначе переустановите язык, например командой \`sudo apt install {package}\`, ${RESTART}.`,
  ],
};
