import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../harness/client.js';
import { WORDPRESS } from '../harness/install.js';
import { startMariaDb, startPhp } from '../harness/lamp.js';
import { freePort, run, USER, webApp } from '../harness/service.js';

const INSTALL = `
  define('WP_INSTALLING', true);
  require $argv[1] . '/wp-load.php';
  require ABSPATH . 'wp-admin/includes/upgrade.php';
  wp_install('Field notes', $argv[2], $argv[3], false, '', $argv[4]);
  update_option('show_avatars', 0);
  update_option('permalink_structure', '');
  // The editor's welcome guide would load its pictures from wordpress.org.
  update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
  wp_insert_term('travel guides', 'post_tag');`;

/** A web root that links to the shared program, and has a `wp-content` of its own for uploads. */
function makeRoot() {
  const root = scratch();
  mkdirSync(join(root, 'wp-content'));
  const shared = [...readdirSync(WORDPRESS).filter((name) => name !== 'wp-content'), 'wp-content/themes'];
  for (const name of shared) symlinkSync(join(WORDPRESS, name), join(root, name));
  return root;
}

/** WordPress, installed, with the user as its administrator. `sql(text)` reads its database. */
export async function startWordPress() {
  const root = makeRoot();
  const port = await freePort();
  const environment = ({ socket }) => ({
    WORDPRESS_CONFIG_FILE: join(import.meta.dirname, 'config.php'),
    WORDPRESS_USER: USER.name,
    WORDPRESS_PASSWORD: USER.password,
    WORDPRESS_SOCKET: socket,
    WORDPRESS_URL: `http://127.0.0.1:${port}`,
    WORDPRESS_ROOT: root,
  });
  const database = await startMariaDb('wordpress', [WORDPRESS, INSTALL], (server) =>
    run('php', ['-r', INSTALL, '--', WORDPRESS, USER.name, USER.email, USER.password], { env: environment(server) }),
  );
  const php = await startPhp(root, port, '/wp-login.php', environment(database));
  return webApp(port, [php, database], {
    sql: database.sql,
    uploads: join(root, 'wp-content/uploads'),
    /** The published posts with their tags, oldest first. The first is WordPress's own sample. */
    async posts() {
      const posts = await database.sql(`SELECT ID AS id, post_title AS title, post_content AS content FROM wp_posts
        WHERE post_type = 'post' AND post_status = 'publish' ORDER BY ID`);
      const tags = await database.sql(`SELECT object_id AS id, name FROM wp_term_relationships
        JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
        WHERE taxonomy = 'post_tag' ORDER BY name`);
      return posts.map((post) => ({ ...post, tags: tags.filter(({ id }) => id === post.id).map(({ name }) => name) }));
    },
  });
}
