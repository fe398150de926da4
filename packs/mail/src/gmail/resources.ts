// The fields of Gmail's resources, against which the `fields` parameter is checked.

/** A resource's fields, by name. A plain value has none. */
export interface Resource {
  [field: string]: Resource;
}

const plain = (names: string): Resource => Object.fromEntries(names.split(" ").map((name) => [name, {}]));

export const BODY = plain("attachmentId data size");

const PART: Resource = { ...plain("partId mimeType filename"), headers: plain("name value"), body: BODY };
PART.parts = PART;

export const MESSAGE: Resource = {
  ...plain("id threadId labelIds snippet historyId internalDate sizeEstimate raw"),
  payload: PART,
  classificationLabelValues: { labelId: {}, fields: plain("fieldId selection") },
};
export const THREAD: Resource = { ...plain("id snippet historyId"), messages: MESSAGE };
export const DRAFT: Resource = { id: {}, message: MESSAGE };
export const PROFILE = plain("emailAddress messagesTotal threadsTotal historyId");

export const LABEL: Resource = {
  ...plain("id name type labelListVisibility messageListVisibility"),
  ...plain("messagesTotal messagesUnread threadsTotal threadsUnread"),
  color: plain("textColor backgroundColor"),
};

const LABEL_CHANGE = { message: MESSAGE, labelIds: {} };
export const HISTORY: Resource = {
  ...plain("nextPageToken historyId"),
  history: {
    id: {},
    messages: MESSAGE,
    messagesAdded: { message: MESSAGE },
    messagesDeleted: { message: MESSAGE },
    labelsAdded: LABEL_CHANGE,
    labelsRemoved: LABEL_CHANGE,
  },
};

export const pageOf = (items: Resource): Resource => ({ ...items, ...plain("nextPageToken resultSizeEstimate") });
