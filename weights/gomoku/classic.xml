<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="1" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>classic</Name>
    <NumWeights>8</NumWeights>
    <Game size="11">gomoku</Game>
    <Features>classic</Features>
  </Parameters>
  <Provenance Method="hand-tuned"/>
  <Weights>
    <Weight Index="0" Name="five">50000.0</Weight>
    <Weight Index="1" Name="open_four">20000.0</Weight>
    <Weight Index="2" Name="capped_four">195.0</Weight>
    <Weight Index="3" Name="open_three">200.0</Weight>
    <Weight Index="4" Name="capped_three">50.0</Weight>
    <Weight Index="5" Name="two_open_twos">49.0</Weight>
    <Weight Index="6" Name="double_threat">2000.0</Weight>
    <Weight Index="7" Name="edge">-5.0</Weight>
  </Weights>
</EvaluationWeights>
