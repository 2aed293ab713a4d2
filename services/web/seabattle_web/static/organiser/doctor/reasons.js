// Why no sandbox can be made, or a certificate cannot be used: the fault and its cure in Russian, by the error's code.
// A `cause` among its values is another program's own words, and stays as it is.

const NO_SANDBOX = "Песочница не создаётся: {cause}.";
const AS_A_USER = "Запустите исполнитель от имени обычного пользователя.";
const CHECK_PATH = "Положите туда нужный файл или исправьте путь, который задан арене.";
const COPY_AGAIN = "Скопируйте файл заново.";

/** @type {Record<string, [string, string]>} */
export const REASONS = {
  not_linux: ["Песочница работает только в Linux.", "Используйте Linux, WSL 2 или контейнер исполнителя."],
  no_program: ["В PATH нет программы `{name}`.", "Установите её, например командой `apt install {package}`."],
  no_seccomp: [NO_SANDBOX, "Установите libseccomp, например командой `apt install libseccomp2`."],
  bubblewrap_broken: [NO_SANDBOX, "Переустановите bubblewrap."],
  bubblewrap_old: [
    "bubblewrap {version} устарел, а загрузить новый не удалось: {cause}.",
    "Проверьте сеть и эту папку или поставьте первым в PATH bubblewrap версии 0.8 или новее.",
  ],
  as_root: [NO_SANDBOX, AS_A_USER],
  memory_hidden: ["Не удаётся узнать, сколько памяти занимает песочница.", AS_A_USER],
  proc_masked: [NO_SANDBOX, "В контейнере разрешите это параметром безопасности `systempaths=unconfined`."],
  dynamic_user: [NO_SANDBOX, "Уберите DynamicUser и RestrictSUIDSGID из юнита systemd."],
  files_hidden: [NO_SANDBOX, "Разрешите обычному пользователю читать файлы Python, seabattle и компиляторов."],
  python_fails: [
    "Python не запускается в песочнице: {cause}.",
    "Разрешите обычному пользователю читать файлы Python и seabattle.",
  ],
  apparmor: [
    NO_SANDBOX,
    "AppArmor ограничивает здесь пространства имён пользователей. Разрешите их программе `/usr/bin/bwrap`, " +
      "которая должна быть первой в PATH: `sudo cp {profile} /etc/apparmor.d/ && sudo systemctl reload apparmor`. " +
      "Для контейнера это делается на его хосте.",
  ],
  no_namespaces: [
    NO_SANDBOX,
    "Разрешите обычным пользователям создавать пространства имён: добавьте строку `user.max_user_namespaces=15000` " +
      "в файл в папке `/etc/sysctl.d` и выполните `sudo sysctl --system`. " +
      "В Docker нужны параметры безопасности, которые заданы исполнителю в `docker-compose.yml`.",
  ],

  no_certificate: ["Указан ключ, но не его сертификат.", "Укажите сертификат в `--cert` или в SEABATTLE_TLS_CERT."],
  no_key: ["В файле `{cert}` нет ключа.", "Укажите файл ключа в `--key` или в SEABATTLE_TLS_KEY."],
  not_a_file: ["`{file}` — не файл.", CHECK_PATH],
  file_lost: ["Файла `{file}` нет.", CHECK_PATH],
  file_unread: ["Не удаётся прочитать `{file}`: {cause}.", CHECK_PATH],
  file_forbidden: ["Нет прав на чтение `{file}`.", "Сделайте для пользователя арены отдельную копию."],
  files_swapped: ["Файлы перепутаны: в `{cert}` лежит ключ, а в `{key}` — сертификат.", "Поменяйте их местами."],
  convertible: ["Файл `{file}` записан в формате {kind}, а не PEM.", "Укажите файл, который создаст `{command}`."],
  utf_16: ["Файл `{file}` сохранён в кодировке UTF-16.", "Сохраните его в UTF-8."],
  not_pem: ["Файл `{file}` пуст, или в нём не тот сертификат или ключ в формате PEM, который нужен.", CHECK_PATH],
  certificate_damaged: ["Сертификат в `{cert}` повреждён или обрезан.", COPY_AGAIN],
  key_damaged: ["Ключ в `{key}` повреждён или не подходит для TLS.", COPY_AGAIN],
  key_locked: [
    "Ключ в `{key}` защищён паролем, а сервер не может его спросить.",
    "Укажите файл, который создаст `openssl pkey -in {key} -out open.key`.",
  ],
  key_of_another: ["Сертификат в `{cert}` выдан не для ключа из `{key}`.", "Нужны оба файла из одной пары."],
  key_in_view: [
    "Боты участников могли бы прочитать ключ в `{key}`: папка `{folder}` видна из каждой песочницы.",
    "Перенесите его, например в `/etc/arena`.",
  ],
  chain_reversed: [
    "В `{cert}` сертификат арены стоит после сертификата удостоверяющего центра.",
    "Поставьте его первым.",
  ],
  no_host: [
    "В subjectAltName сертификата `{cert}` нет ни одного хоста, и браузеры его не примут.",
    "Получите сертификат на имя арены.",
  ],
  out_of_date: [
    "Сертификат в `{cert}` действует с `{begins}` до `{ends}`, а на часах этой машины `{now}`.",
    "Обновите сертификат или исправьте часы.",
  ],
  openssl_refuses: ["OpenSSL не принимает `{cert}` или его ключ: {cause}.", COPY_AGAIN],
};
