#include "app/window/note_commands.h"

#include "app/window/parts/widgets.h"
#include "app/window/parts/wording.h"
#include "app/window/viewport/saved_views.h"
#include "app/workspace/notebook.h"
#include "app/workspace/workspace.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QJsonDocument>
#include <QPlainTextEdit>
#include <QPushButton>

namespace rhodes {

NoteCommands::NoteCommands(Workspace& workspace, SavedViews& views, QWidget* window)
    : QObject(window), m_workspace(workspace), m_views(views), m_window(window),
      m_add(new QAction(tr("Add a note…"), this))
{
    m_add->setShortcut(Qt::Key_N);
    m_add->setEnabled(false);
    connect(&workspace.notebook(), &Notebook::changed, this,
            [this] { m_add->setEnabled(m_workspace.notebook().isWritable()); });
    connect(m_add, &QAction::triggered, this, [this] {
        m_workspace.clock().pause();
        edit({.time = m_workspace.frame()->time(),
              .object = m_workspace.site().key(m_workspace.selection().value_or(rootObject)),
              .view = QJsonDocument::fromVariant(m_views.current()).toJson(QJsonDocument::Compact).toStdString()});
    });
}

void NoteCommands::edit(const Note& note)
{
    if (!m_workspace.notebook().isWritable())
        return;
    auto* dialog = new QDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Note"));
    auto* field = new QPlainTextEdit(toQString(note.text));
    field->setTabChangesFocus(true);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    QPushButton* keep = buttons->addButton(tr("Keep"), QDialogButtonBox::AcceptRole);
    keep->setDefault(true);
    keep->setShortcut(Qt::CTRL | Qt::Key_Return);
    if (note.id != 0) {
        connect(buttons->addButton(tr("Delete"), QDialogButtonBox::ResetRole), &QPushButton::clicked, dialog, [=] {
            field->clear();
            dialog->accept();
        });
    }
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(&m_workspace, &Workspace::opened, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, field, note] {
        m_workspace.notebook().put(
            {note.id, note.time, note.object, field->toPlainText().trimmed().toStdString(), note.view, note.explains});
    });

    const ObjectId object = m_workspace.site().find(note.object).value_or(rootObject);
    auto* layout = boxLayout<QVBoxLayout>(dialog, {20, 16, 20, 16}, 10);
    layout->addWidget(plainLabel(
        timeLabel(m_workspace.clock(), note.time) + " · " + shortPathOf(m_workspace.site(), object), "title"));
    layout->addWidget(field);
    layout->addWidget(plainLabel(m_workspace.isSimulation() ? tr("It lasts once the run is saved as a recording.")
                                                            : tr("It is saved in the recording."),
                                 "secondary"));
    layout->addWidget(buttons);
    dialog->resize(480, 260);
    dialog->open();
}

void NoteCommands::visit(const Note& note)
{
    m_workspace.goTo(note.time);
    m_workspace.select(note.object.kind == Kind::Site ? std::nullopt : m_workspace.site().find(note.object));
    if (const QJsonDocument view = QJsonDocument::fromJson(QByteArray::fromStdString(note.view)); view.isObject())
        m_views.restore(view.toVariant().toMap());
}

} // namespace rhodes
