//! The native menus. An item's id goes to the page, which does the work.

use tauri::{
    AppHandle, Emitter, Manager, Result, Wry,
    menu::{AboutMetadata, Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder},
};

use crate::projects::Shown;

const QUIT: &str = "quit";
const VIEWS: [&str; 6] = ["Activity", "State", "Tools", "Connect", "Drills", "World"];

/// What depends on the open project. It is changed in place, since GTK warns of each shortcut when a menu is replaced.
struct ProjectItems {
    commands: Vec<MenuItem<Wry>>,
    open_app: Submenu<Wry>,
}

pub fn install(app: &AppHandle) -> Result<()> {
    let mut commands = Vec::new();
    let always =
        |id: &str, text: &str, keys: Option<&str>| MenuItem::with_id(app, id, text, true, keys);
    let mut in_project = |id: &str, text: &str, keys: Option<&str>| {
        MenuItem::with_id(app, id, text, false, keys).inspect(|item| commands.push(item.clone()))
    };
    let about = AboutMetadata {
        name: Some("Firedrill Desktop".into()),
        version: Some(env!("CARGO_PKG_VERSION").into()),
        license: Some("Apache-2.0".into()),
        ..AboutMetadata::default()
    };
    let quit = always(QUIT, "&Quit", Some("CmdOrCtrl+Q"))?;

    let file = SubmenuBuilder::new(app, "&File")
        .item(&always(
            "new-project",
            "&New project…",
            Some("CmdOrCtrl+N"),
        )?)
        .item(&always(
            "open-project",
            "&Open project…",
            Some("CmdOrCtrl+O"),
        )?)
        .item(&in_project("close-project", "&Close project", None)?);
    let mut view = SubmenuBuilder::new(app, "&View")
        .item(&always(
            "palette",
            "&Command palette…",
            Some("CmdOrCtrl+K"),
        )?)
        .separator();
    for (name, number) in VIEWS.iter().zip(1..) {
        view = view.item(&in_project(
            &format!("view:{}", name.to_lowercase()),
            name,
            Some(&format!("CmdOrCtrl+{number}")),
        )?);
    }
    let world = SubmenuBuilder::new(app, "&World")
        .item(&in_project("reset", "&Reset", Some("CmdOrCtrl+Shift+R"))?)
        .item(&in_project("undo-reset", "&Undo reset", None)?)
        .separator()
        .item(&in_project(
            "reload",
            "Re&load source",
            Some("CmdOrCtrl+R"),
        )?)
        .item(&in_project("sample-agent", "Run the &sample agent", None)?);
    let open_app = SubmenuBuilder::new(app, "&Open app")
        .enabled(false)
        .build()?;
    let tools = SubmenuBuilder::new(app, "&Tools").item(&open_app);
    app.manage(ProjectItems { commands, open_app });

    let menus = if cfg!(target_os = "macos") {
        // There, the first menu is the application's, and a text field has no shortcuts without an Edit menu.
        let own = SubmenuBuilder::new(app, "Firedrill")
            .about(Some(about))
            .separator()
            .hide()
            .item(&quit);
        vec![
            own,
            file,
            SubmenuBuilder::new(app, "Edit")
                .undo()
                .redo()
                .separator()
                .cut()
                .copy()
                .paste()
                .select_all(),
            view,
            world,
            tools,
        ]
    } else {
        vec![
            file.separator().item(&quit),
            view,
            world,
            tools,
            SubmenuBuilder::new(app, "&Help").about(Some(about)),
        ]
    };
    let bar = Menu::new(app)?;
    menus
        .into_iter()
        .try_for_each(|menu| bar.append(&menu.build()?))?;
    app.set_menu(bar).map(drop)
}

pub fn show(app: &AppHandle, project: Option<&Shown>) -> Result<()> {
    let ProjectItems { commands, open_app } = app.state::<ProjectItems>().inner();
    commands
        .iter()
        .try_for_each(|item| item.set_enabled(project.is_some()))?;
    while open_app.remove_at(0)?.is_some() {}
    let apps = project.map_or(&[][..], |shown| &shown.apps);
    for one in apps {
        // A single & would mark a mnemonic.
        let title = one.title.replace('&', "&&").replace(char::is_control, " ");
        open_app.append(&MenuItem::with_id(
            app,
            format!("open-app:{}", one.package_id),
            title,
            true,
            None::<&str>,
        )?)?;
    }
    open_app.set_enabled(!apps.is_empty())
}

pub fn chosen(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        QUIT => app.exit(0),
        id => _ = app.emit("menu", id),
    }
}
