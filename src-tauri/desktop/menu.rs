//! The native menus. An item's id goes to the page, which does the work.

use tauri::{
    AppHandle, Emitter, Manager, Result, Wry,
    menu::{AboutMetadata, Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder},
};

use crate::projects::ShownProject;

const QUIT: &str = "quit";
const VIEWS: [&str; 6] = ["Activity", "State", "Tools", "Connect", "Drills", "World"];
const IS_MACOS: bool = cfg!(target_os = "macos");

/// What depends on the open project. It is changed in place, since GTK warns of each shortcut when
/// a menu is replaced.
struct ProjectItems {
    commands: Vec<MenuItem<Wry>>,
    open_app: Submenu<Wry>,
}

/// Makes the menus, and collects the items that need an open project.
struct MenuMaker<'a> {
    app: &'a AppHandle,
    project_commands: Vec<MenuItem<Wry>>,
}

impl MenuMaker<'_> {
    fn item(&self, id: &str, text: &str, keys: Option<&str>) -> Result<MenuItem<Wry>> {
        MenuItem::with_id(self.app, id, text, true, keys)
    }

    /// It is disabled until a project is shown.
    fn project_item(&mut self, id: &str, text: &str, keys: Option<&str>) -> Result<MenuItem<Wry>> {
        let item = MenuItem::with_id(self.app, id, text, false, keys)?;
        self.project_commands.push(item.clone());
        Ok(item)
    }

    fn quit_item(&self) -> Result<MenuItem<Wry>> {
        self.item(QUIT, "&Quit", Some("CmdOrCtrl+Q"))
    }

    fn application_menu(&self) -> Result<Submenu<Wry>> {
        let quit = self.quit_item()?;
        SubmenuBuilder::new(self.app, "Firedrill")
            .about(Some(about()))
            .separator()
            .hide()
            .item(&quit)
            .build()
    }

    fn file_menu(&mut self) -> Result<Submenu<Wry>> {
        let new = self.item("new-project", "&New project…", Some("CmdOrCtrl+N"))?;
        let open = self.item("open-project", "&Open project…", Some("CmdOrCtrl+O"))?;
        let close = self.project_item("close-project", "&Close project", None)?;

        let mut menu = SubmenuBuilder::new(self.app, "&File")
            .item(&new)
            .item(&open)
            .item(&close);
        if !IS_MACOS {
            menu = menu.separator().item(&self.quit_item()?);
        }
        menu.build()
    }

    fn edit_menu(&self) -> Result<Submenu<Wry>> {
        SubmenuBuilder::new(self.app, "Edit")
            .undo()
            .redo()
            .separator()
            .cut()
            .copy()
            .paste()
            .select_all()
            .build()
    }

    fn view_menu(&mut self) -> Result<Submenu<Wry>> {
        let app = self.app;
        let palette = self.item("palette", "&Command palette…", Some("CmdOrCtrl+K"))?;
        let mut menu = SubmenuBuilder::new(app, "&View").item(&palette).separator();
        for (index, name) in VIEWS.into_iter().enumerate() {
            let id = format!("view:{}", name.to_lowercase());
            let keys = format!("CmdOrCtrl+{}", index + 1);
            let item = self.project_item(&id, name, Some(&keys))?;
            menu = menu.item(&item);
        }
        menu.build()
    }

    fn world_menu(&mut self) -> Result<Submenu<Wry>> {
        let reset = self.project_item("reset", "&Reset", Some("CmdOrCtrl+Shift+R"))?;
        let undo_reset = self.project_item("undo-reset", "&Undo reset", None)?;
        let reload = self.project_item("reload", "Re&load source", Some("CmdOrCtrl+R"))?;
        let sample_agent = self.project_item("sample-agent", "Run the &sample agent", None)?;
        SubmenuBuilder::new(self.app, "&World")
            .item(&reset)
            .item(&undo_reset)
            .separator()
            .item(&reload)
            .item(&sample_agent)
            .build()
    }

    fn tools_menu(&self, open_app: &Submenu<Wry>) -> Result<Submenu<Wry>> {
        SubmenuBuilder::new(self.app, "&Tools")
            .item(open_app)
            .build()
    }

    fn help_menu(&self) -> Result<Submenu<Wry>> {
        SubmenuBuilder::new(self.app, "&Help")
            .about(Some(about()))
            .build()
    }
}

fn about() -> AboutMetadata<'static> {
    AboutMetadata {
        name: Some("Firedrill Desktop".into()),
        version: Some(env!("CARGO_PKG_VERSION").into()),
        license: Some("Apache-2.0".into()),
        ..AboutMetadata::default()
    }
}

pub fn install(app: &AppHandle) -> Result<()> {
    let mut maker = MenuMaker {
        app,
        project_commands: Vec::new(),
    };
    let open_app = SubmenuBuilder::new(app, "&Open app")
        .enabled(false)
        .build()?;

    let bar = Menu::new(app)?;
    if IS_MACOS {
        // There, the first menu is the application's, and a text field has no shortcuts without an
        // Edit menu.
        bar.append(&maker.application_menu()?)?;
        bar.append(&maker.file_menu()?)?;
        bar.append(&maker.edit_menu()?)?;
    } else {
        bar.append(&maker.file_menu()?)?;
    }
    bar.append(&maker.view_menu()?)?;
    bar.append(&maker.world_menu()?)?;
    bar.append(&maker.tools_menu(&open_app)?)?;
    if !IS_MACOS {
        bar.append(&maker.help_menu()?)?;
    }

    app.manage(ProjectItems {
        commands: maker.project_commands,
        open_app,
    });
    app.set_menu(bar)?;
    Ok(())
}

/// Fits the menus to the project in the window, or to none.
pub fn show_project(app: &AppHandle, project: Option<&ShownProject>) -> Result<()> {
    let ProjectItems { commands, open_app } = app.state::<ProjectItems>().inner();
    for command in commands {
        command.set_enabled(project.is_some())?;
    }

    for earlier_item in open_app.items()? {
        open_app.remove(&earlier_item)?;
    }
    let tool_apps = project
        .map(|shown| shown.apps.as_slice())
        .unwrap_or_default();
    for tool_app in tool_apps {
        let id = format!("open-app:{}", tool_app.package_id);
        // A single & would mark a mnemonic.
        let title = tool_app
            .title
            .replace('&', "&&")
            .replace(char::is_control, " ");
        let item = MenuItem::with_id(app, id, title, true, None::<&str>)?;
        open_app.append(&item)?;
    }
    open_app.set_enabled(!tool_apps.is_empty())
}

pub fn on_chosen(app: &AppHandle, event: MenuEvent) {
    let id: &str = event.id().as_ref();
    if id == QUIT {
        app.exit(0);
        return;
    }
    if let Err(error) = app.emit("menu", id) {
        tracing::warn!("Could not send a menu choice to the page: {error}");
    }
}
