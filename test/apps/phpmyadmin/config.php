<?php
$cfg['blowfish_secret'] = str_pad('for tests only', 32, '.');
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => getenv('PHPMYADMIN_SOCKET')];
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
