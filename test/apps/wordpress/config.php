<?php
define('DB_NAME', 'wordpress');
define('DB_USER', getenv('WORDPRESS_USER'));
define('DB_PASSWORD', getenv('WORDPRESS_PASSWORD'));
define('DB_HOST', 'localhost:' . getenv('WORDPRESS_SOCKET'));
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('WORDPRESS_URL'));
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', getenv('WORDPRESS_ROOT') . '/wp-content');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';

// WordPress takes up filters that were registered before it loads.
$wp_filter = [];
foreach ([
    'pre_http_request' => fn () => new WP_Error('offline', 'This site makes no requests.'),
    'pre_wp_mail' => fn () => false,
    'should_load_remote_block_patterns' => fn () => false,
    // The browser would fetch pictures of emoji, and a DNS hint, from wordpress.org.
    'emoji_svg_url' => fn () => WP_HOME . '/emoji/',
    'emoji_url' => fn () => WP_HOME . '/emoji/',
] as $name => $function) {
    $wp_filter[$name][10][] = ['function' => $function, 'accepted_args' => 0];
}

require_once ABSPATH . 'wp-settings.php';
