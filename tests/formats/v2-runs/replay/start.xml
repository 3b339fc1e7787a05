<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>the start</Name>
    <NumWeights>3</NumWeights>
    <Game>noughts</Game>
    <Features>auto</Features>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="auto.empty">0.0</Weight>
    <Weight Index="1" Name="auto.white.mark">0.0</Weight>
    <Weight Index="2" Name="auto.black.mark">0.0</Weight>
    <Table Name="auto.cells" Encoding="float64le-zlib-base64">eJxjYKAtAAAAYAAB</Table>
    <Table Name="auto.words" Encoding="float64le-zlib-base64">eJxjYKAvAAAAcAAB</Table>
    <Table Name="auto.windows" Encoding="float64le-zlib-base64">eJztwQEBAAAAgiD/r25IQAEAfBkJAAAB</Table>
  </Weights>
  <Layout>
    <Board Tiling="squares" Rows="4 4 4" Wrap="no">
      <Content Name="empty"/>
      <Content Name="mark" Side="0"/>
      <Content Name="mark" Side="1"/>
    </Board>
    <Symmetry>8 9 10 11 4 5 6 7 0 1 2 3</Symmetry>
    <Symmetry>11 10 9 8 7 6 5 4 3 2 1 0</Symmetry>
    <Field Kind="number" Word="12" Shift="1" Low="0" Values="12" Partner="0"/>
    <Window>0 0 0 1 0 2 0 3</Window>
    <Window>0 0 0 1 1 0 1 1</Window>
  </Layout>
</EvaluationWeights>
