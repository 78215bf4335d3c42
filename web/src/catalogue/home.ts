import { catalogue } from "./catalogue";

export const text = catalogue({
  headline: ["Write a GPU kernel.", "写一个 GPU 内核，"],
  headlineEnd: ["Take it to the roofline.", "把它推到屋顶线。"],
  pitch: [
    "Solve problems from vector addition to flash attention. The judge shows the line that is wrong, the line that is slow, and how far you are from what the hardware can do. You need no GPU of your own.",
    "从向量加法一路做到 FlashAttention。评测系统会指出哪一行错了、哪一行慢了，以及你离硬件极限还有多远。无需自备 GPU。",
  ],
  start: ["Write your first kernel", "写下第一个内核"],
  browse: ["Browse the problems", "浏览题库"],
  writeIn: ["Write in {languages}", "支持 {languages}"],
  judgedOn: ["Judged on", "评测设备："],
  offline: ["offline", "离线"],
  roofline: ["roofline", "屋顶线"],

  how: ["How it goes", "如何开始"],
  write: ["Run it on the example", "先跑通样例"],
  writeHelp: [
    "Start from the starter, beside the statement. Run shows your output and whatever you print.",
    "对照题面，从初始代码写起。“运行”会显示你的输出和 printf 的内容。",
  ],
  fix: ["Read the finding on its line", "在出错的那一行看诊断"],
  fixHelp: [
    "Races, stray accesses and bank conflicts are marked where they happen, by an emulator that sees every access.",
    "模拟器能看到每一次访存，数据竞争、越界访问和 Bank 冲突都会标在对应的代码行上。",
  ],
  climb: ["Make it fast", "再把它变快"],
  climbHelp: [
    "Submit for a time, a profile and a place on the board. Silver and gold go by the roofline, never by rivals.",
    "提交后即可得到用时、性能分析和名次。银牌和金牌只看屋顶线，与他人无关。",
  ],
  readGuide: ["Read the guide", "阅读指南"],
  allLadders: ["See every rung", "查看全部"],
});
