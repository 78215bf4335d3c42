import { catalogue } from "./catalogue";

export const text = catalogue({
  editor: ["Source code", "源代码"],
  toEditor: ["Editor", "编辑器"],
  console: ["Console", "控制台"],
  result: ["Result", "结果"],
  input: ["Input", "输入"],
  ownInput: ["Your input", "自定义输入"],
  run: ["Run", "运行"],
  submit: ["Submit", "提交"],
  runHelp: ["Try the example, or your own input", "运行样例或自定义输入"],
  submitHelp: ["Check every case, then time and rank it", "检查全部测试点，然后计时并排名"],
  seeProfile: ["See where the time goes", "查看性能分析"],
  seeDetails: ["Details", "详情"],
  duplicate: [
    "You sent exactly this before, so this is that submission's result.",
    "你之前提交过完全相同的内容，这里显示的是那次的结果。",
  ],
  resizeStatement: ["Width of the statement", "题面宽度"],
  resizeEditor: ["Height of the editor", "编辑器高度"],
  noWorker: [
    "No worker offers this device at the moment. What you send will wait in the queue.",
    "当前没有提供该设备的评测机，提交将在队列中等待。",
  ],
  signInToSend: ["Sign in to send your kernel", "登录后即可提交"],
  draftIsSafe: ["Your draft is kept in this browser.", "草稿已保存在本浏览器中。"],
  savedAsYouType: ["Your draft is saved as you type.", "草稿会随输入自动保存。"],
  notStored: [
    "This browser will not store your draft. Download it before you leave.",
    "浏览器无法保存草稿，离开前请先下载。",
  ],

  upload: ["Open a file", "打开文件"],
  download: ["Download this source", "下载源代码"],
  reset: ["Go back to the starter", "恢复初始代码"],
  wasReset: [
    "The starter is back. Undo in the editor restores your code.",
    "已恢复初始代码，可在编辑器中撤销。",
  ],
  uploaded: ["Opened {name}.", "已打开 {name}。"],
  fileTooLarge: ["{name} is over the limit of {limit}.", "{name} 超过了 {limit} 的上限。"],
  notSource: ["{name} is empty, or is not a text file.", "{name} 是空文件，或者不是文本文件。"],
  openInEditor: ["Open in the editor", "在编辑器中打开"],
  replacesDraft: [
    "This replaces your draft of this problem in that language.",
    "这会替换你在本题中该语言的草稿。",
  ],

  inputHelp: [
    "Run uses these values. Arrays are flat, row by row, and must agree with the sizes.",
    "“运行”将使用这些值。数组按行展开，长度须与尺寸参数一致。",
  ],
  backToExample: ["Back to the example", "恢复样例"],
  notANumber: [
    "In your input, {name} holds “{word}”, which is not a number.",
    "自定义输入的 {name} 中，“{word}”不是数字。",
  ],
  oneNumber: ["In your input, {name} must be one number.", "自定义输入的 {name} 必须是一个数。"],

  shortcuts: ["Keyboard shortcuts", "键盘快捷键"],
  findKeys: ["Find and replace", "查找与替换"],
  commentKeys: ["Comment lines in or out", "注释或取消注释"],
  nextMatchKeys: ["Select the next match too", "选中下一个匹配项"],
  moveLineKeys: ["Move a line", "移动当前行"],
  completeKeys: ["Complete a word", "自动补全"],
  leaveKeys: ["Leave the editor", "移出编辑器焦点"],
});

/** CodeMirror asks for its own words by their English. */
export const editorPhrases = catalogue({
  Find: ["Find", "查找"],
  Replace: ["Replace", "替换"],
  next: ["Next", "下一个"],
  previous: ["Previous", "上一个"],
  all: ["All", "全部"],
  "match case": ["Match case", "区分大小写"],
  regexp: ["Regular expression", "正则表达式"],
  "by word": ["Whole words", "全字匹配"],
  replace: ["Replace", "替换"],
  "replace all": ["Replace all", "全部替换"],
  close: ["Close", "关闭"],
  "Go to line": ["Go to line", "跳转到行"],
  go: ["Go", "跳转"],
  Completions: ["Completions", "补全建议"],
});
